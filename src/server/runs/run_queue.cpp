#include "runs/run_queue.h"

#include <algorithm>
#include <cstdio>

#include "wire/questions.h"

namespace rook::server {
namespace {

using namespace std::chrono_literals;

// A cancelled run still saves what it has found, and stops its app.
constexpr auto time_to_cancel = 30s;
constexpr auto time_to_shut_down = 5s;
constexpr std::chrono::minutes time_to_answer = 1h;
// A forgotten tab must not hold up everybody else.
constexpr auto time_to_answer_if_others_wait = 10min;

Error server_stopped() {
  return Error("the server stopped before this run had ended", "Start the run again.");
}

}  // namespace

RunQueue::RunQueue(RunStore& store, Journal& journal, int max_runs, int max_queued)
    : store_(store),
      journal_(journal),
      capacity_(static_cast<std::size_t>(max_runs) + static_cast<std::size_t>(max_queued)) {
  for (const std::string& run_id : journal_.unfinished_runs()) {
    journal_.end(run_id, "interrupted", server_stopped());
  }
  for (int count = 0; count < max_runs; ++count) {
    workers_.emplace_back([this] { work(); });
  }
}

RunQueue::~RunQueue() {
  close();
}

void RunQueue::close() {
  {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    for (auto ticket = tickets_.begin(); ticket != tickets_.end();) {
      stop(ticket++, {"interrupted", server_stopped(), Clock::now() + time_to_shut_down});
    }
  }
  changed_.notify_all();
  workers_.clear();
}

void RunQueue::submit(const Run& run, Value job) {
  const std::lock_guard lock(mutex_);
  if (is_closed_) throw Refusal(503, "the server is stopping");
  if (tickets_.size() >= capacity_) {
    throw Refusal(429, "the queue of runs is full", "Wait for a run to end, or cancel one.");
  }
  store_.add(run);
  journal_.record(run.id, Value::Map{{"type", "queued"}});
  tickets_.push_back({.run_id = run.id,
                      .job = std::move(job),
                      .written_folder = run.replayed_cx ? "" : run.folder});
  changed_.notify_one();
}

void RunQueue::cancel(const std::string& run_id) {
  const std::lock_guard lock(mutex_);
  const auto ticket = std::ranges::find(tickets_, run_id, &Ticket::run_id);
  if (ticket == tickets_.end()) throw Refusal(409, "this run has already ended");
  stop(ticket, {"cancelled", Error("interrupted"), Clock::now() + time_to_cancel, true});
}

void RunQueue::answer(const std::string& run_id, const std::string& question_id,
                      const Fields& answer) {
  const std::lock_guard lock(mutex_);
  const auto ticket = std::ranges::find(tickets_, run_id, &Ticket::run_id);
  const auto open_id = ticket != tickets_.end() && ticket->question && ticket->child != nullptr
                           ? ticket->question->integer("id")
                           : std::nullopt;
  if (!open_id || std::to_string(*open_id) != question_id) {
    throw Refusal(409, "this question is not open");
  }
  check_answer(*ticket->question, answer);
  journal_.record(run_id, Value::Map{{"type", "answered"},
                                     {"question_id", *open_id},
                                     {"choice", answer.text("choice")}});
  ticket->question.reset();
  ticket->child->channel().send(answer.value());
}

void RunQueue::stop(Tickets::iterator ticket, Stop stop) {
  if (ticket->stop) {
    // A second signal would end the child at once.
    ticket->stop->kill_at = std::min(ticket->stop->kill_at, stop.kill_at);
    return;
  }
  ticket->stop = std::move(stop);
  ticket->question.reset();
  if (ticket->child != nullptr) ticket->child->interrupt();
  if (!ticket->is_taken) finish(ticket, std::nullopt, ticket->stop->why);
}

// Two runs in one repo would each write its model.
RunQueue::Tickets::iterator RunQueue::next_in_line() {
  const auto is_in_use = [&](const std::filesystem::path& folder) {
    return !folder.empty() && std::ranges::any_of(tickets_, [&](const Ticket& other) {
      return other.is_taken && other.written_folder == folder;
    });
  };
  return std::ranges::find_if(tickets_, [&](const Ticket& ticket) {
    return !ticket.is_taken && !is_in_use(ticket.written_folder);
  });
}

void RunQueue::work() {
  std::unique_lock lock(mutex_);
  while (!is_closed_) {
    const auto ticket = next_in_line();
    if (ticket == tickets_.end()) {
      changed_.wait(lock);
      continue;
    }
    ticket->is_taken = true;
    lock.unlock();
    std::optional<Child> child;
    std::optional<Fields> last_words;
    Error fault("the run's process ended unexpectedly", "It may have run out of memory.");
    try {
      journal_.record(ticket->run_id, Value::Map{{"type", "started"}});
      last_words = supervise(ticket, child.emplace());
    } catch (const std::exception& error) {
      fault = Error(error.what());
    }
    lock.lock();
    finish(ticket, last_words, fault);
  }
}

// Gives the child's `ended` event, if it lived to send one.
std::optional<Fields> RunQueue::supervise(Tickets::iterator ticket, Child& child) {
  std::optional<Fields> last_words;
  while (!child.channel().is_closed()) {
    const std::optional<Fields> message = child.channel().receive(200ms);
    const std::lock_guard lock(mutex_);
    if (message && message->text("type") == "ended") {
      last_words = message;
    } else if (message) {
      take_message(*ticket, child, *message);
    }
    enforce_deadlines(ticket);
  }
  return last_words;
}

void RunQueue::take_message(Ticket& ticket, Child& child, const Fields& message) {
  const std::string type = message.text("type");
  if (type == "ready") {
    ticket.child = &child;
    if (ticket.stop) return child.kill();
    return child.channel().send(ticket.job);
  }
  if (type == "file") return journal_.keep_file(ticket.run_id, message);
  if (type == "question") {
    if (ticket.stop) return;
    ticket.question = message.object("question");
    ticket.asked_at = Clock::now();
  }
  journal_.record(ticket.run_id, message.value());
}

void RunQueue::enforce_deadlines(Tickets::iterator ticket) {
  const auto now = Clock::now();
  const bool others_wait = !std::ranges::all_of(tickets_, &Ticket::is_taken);
  const auto patience = others_wait ? time_to_answer_if_others_wait : time_to_answer;
  if (ticket->question && now > ticket->asked_at + patience) {
    const Error why("a question went unanswered for " + std::to_string(patience.count()) +
                    " minutes");
    stop(ticket, {"cancelled", why, now + time_to_cancel});
  }
  if (ticket->stop && ticket->child != nullptr && now > ticket->stop->kill_at) {
    ticket->child->kill();
  }
}

void RunQueue::finish(Tickets::iterator ticket, const std::optional<Fields>& last_words,
                      const Error& fault) {
  const std::optional<Stop>& stop = ticket->stop;
  try {
    if (last_words && (!stop || stop->is_the_users)) {
      const char* own_state = last_words->find("error") != nullptr ? "failed" : "finished";
      Value::Map event = last_words->value().as_map();
      event.emplace_back("state", stop ? stop->state : own_state);
      journal_.record(ticket->run_id, std::move(event));
    } else {
      journal_.end(ticket->run_id, stop ? stop->state : "failed", stop ? stop->why : fault);
    }
  } catch (const Error& error) {
    // The next server will mark the run as interrupted.
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  tickets_.erase(ticket);
  changed_.notify_one();
}

}  // namespace rook::server
