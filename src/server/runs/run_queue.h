#pragma once

#include <condition_variable>
#include <list>
#include <thread>

#include "rook/support/interrupt.h"
#include "runs/child.h"
#include "storage/journal.h"
#include "storage/run_store.h"

namespace rook::server {

// Gives each run a child in its turn, and passes on what the child and the user tell each other.
class RunQueue {
 public:
  // The runs that an earlier server left under way are marked as interrupted.
  RunQueue(RunStore& store, Journal& journal, int max_runs, int max_queued);
  ~RunQueue();

  // These three throw a Refusal.
  void submit(const Run& run, Value job);
  void cancel(const std::string& run_id);
  void answer(const std::string& run_id, const std::string& question_id, const Fields& answer);

  // Interrupts every run, and returns when all have ended.
  void close();

 private:
  // Why a run is being ended from outside.
  struct Stop {
    std::string state;
    Error why;
    Clock::time_point kill_at;
    bool is_the_users = false;
  };

  struct Ticket {
    std::string run_id;
    Value job;
    std::filesystem::path written_folder;  // Empty for a replay, which writes nothing there.
    bool is_taken = false;
    Child* child = nullptr;
    std::optional<Fields> question;
    Clock::time_point asked_at;
    std::optional<Stop> stop;
  };

  using Tickets = std::list<Ticket>;

  Tickets::iterator next_in_line();
  void work();
  std::optional<Fields> supervise(Tickets::iterator ticket, Child& child);
  void take_message(Ticket& ticket, Child& child, const Fields& message);
  void enforce_deadlines(Tickets::iterator ticket);
  void stop(Tickets::iterator ticket, Stop stop);
  void finish(Tickets::iterator ticket, const std::optional<Fields>& last_words,
              const Error& fault);

  RunStore& store_;
  Journal& journal_;
  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Tickets tickets_;  // Oldest first.
  bool is_closed_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace rook::server
