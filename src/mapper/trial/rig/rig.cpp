#include "trial/rig/rig.h"

#include <algorithm>

#include "rook/engine/executor.h"
#include "rook/model/load.h"
#include "rook/support/interrupt.h"
#include "rook/value/json.h"
#include "trial/rig/secrets_seen.h"
#include "trial/rig/tap.h"

namespace rook::mapper::trial {
namespace {

using Cause = engine::Stop::Cause;

constexpr std::chrono::milliseconds patience(4000);
// The count is what usually ends a long trial, and does so alike every time. The clock is for slow
// apps.
constexpr double most_requests = 40'000;
constexpr double most_seconds = 360;

class Stopwatch {
 public:
  explicit Stopwatch(double& total) : total_(total) {}
  ~Stopwatch() { total_ += seconds_since(start_); }

 private:
  double& total_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

Script accepted_calls(const Run& run) {
  Script script;
  std::ranges::copy_if(run.calls, std::back_inserter(script), &model::Call::ok);
  return script;
}

struct Rig::Loaded {
  Loaded(const std::string& text, engine::Target& target)
      : model(model::parse_model({"rook.yaml", text})),
        context(model, current_environment(), false),
        executor(context, target) {}

  model::Model model;
  engine::Context context;
  engine::Executor executor;
};

// Stands between the executor and a source, and pairs each step with what the tap heard.
class Rig::Scribe final : public engine::StepSource {
 public:
  Scribe(engine::StepSource& source, std::vector<Answer>& heard, Run& run)
      : source_(source), heard_(heard), run_(run) {}

  std::optional<model::Step> next(engine::Situation& situation) override {
    heard_before_ = heard_.size();
    return source_.next(situation);
  }

  void observe(const engine::StepRecord& record, const engine::World& world) override {
    const engine::Exchange& exchange = record.exchanges.front();
    const auto is_the_step = [&](const Answer& answer) {
      return answer.request.method == exchange.method && answer.request.target == exchange.target &&
             answer.status() == exchange.status;
    };
    const auto since = std::span(heard_).subspan(heard_before_);
    run_.calls.push_back(record.step.calls.front());
    run_.answers.push_back(*std::ranges::find_if(since, is_the_step));
    run_.answers.back().accepted = run_.calls.back().ok;
    run_.entities.assign(world.entities().begin(), world.entities().end());
    source_.observe(record, world);
  }

 private:
  engine::StepSource& source_;
  std::vector<Answer>& heard_;
  Run& run_;
  std::size_t heard_before_ = 0;
};

Rig::Rig(engine::Target& target, Secrets& secrets, Listener listener)
    : original_(target),
      secrets_(secrets),
      listener_(std::move(listener)),
      target_(tap(target.instance(), patience, std::bind_front(&Rig::hear, this))) {
  target_.set_health(target.health());
  if (!target.keeps_connections()) target_.stop_keeping_connections();
  for (const auto& [name, value] : current_environment()) {
    if (name.starts_with("ROOK_ENV_")) secrets_.add(value);
  }
}

Rig::~Rig() {
  original_.forget_shared_sessions();
  original_.set_health(target_.health());
  if (!target_.keeps_connections()) original_.stop_keeping_connections();
}

bool Rig::has_budget(double part) const {
  return !loss_ && static_cast<double>(requests_) < most_requests * part &&
         seconds_ < most_seconds * part;
}

void Rig::hear(const http::Request& request, const http::Response& response) {
  ++requests_;
  listener_(request, response);
  heard_.push_back({request, response, try_parse_json(response.body).value_or(Value())});
  for (const std::string& secret : secrets_seen(heard_.back(), loaded_->model.source.text)) {
    secrets_.add(secret);
  }
}

std::optional<engine::Stop> Rig::prepare(const model::Draft& draft) {
  heard_.clear();
  if (loss_) return engine::Stop{.cause = Cause::cancelled, .message = *loss_};
  try {
    const std::string text = model::write_model(draft);
    if (!loaded_ || loaded_->model.source.text != text) {
      loaded_ = std::make_unique<Loaded>(text, target_);
    }
  } catch (const SourceError& error) {
    return engine::Stop{.cause = Cause::model_error, .message = error.diagnostics()[0].message};
  }
  return std::nullopt;
}

void Rig::finish(Run& run) {
  if (!heard_.empty()) run.last = heard_.back();
  run.crashed = target_.health() == app::Health::dead;
  if (target_.health() == app::Health::up) return;
  try {
    target_.revive();
  } catch (const Error& error) {
    loss_ = error.what();
  }
}

Run Rig::run(const model::Draft& draft, engine::StepSource& source) {
  const Stopwatch stopwatch(seconds_);
  Run run{.stop = prepare(draft)};
  if (run.stop) return run;

  Scribe scribe(source, heard_, run);
  try {
    run.stop = loaded_->executor.run(scribe, engine::RuleSet(loaded_->model, {})).stop;
  } catch (const Error& error) {
    run.stop = {.cause = Cause::no_reply, .message = error.what()};
  }
  // The executor may have run the steps again on new connections, out of the scribe's sight.
  if (!run.stop && !run.answers.empty() && !run.answers.back().answered()) {
    run.stop = {.cause = Cause::dropped_connection, .message = "the app hung up"};
  }
  finish(run);
  return run;
}

Run Rig::set_up(const model::DraftApp& app, const model::DraftRole& role) {
  const Stopwatch stopwatch(seconds_);
  // The executor sets up only a role that has something to do.
  const model::DraftAction unsent{
      .name = "unsent", .roles = {role.name}, .request = {.method = "GET", .target = "/"}};
  model::Draft draft{.app = app, .roles = {role}, .actions = {unsent}};
  draft.roles.front().shared = false;
  Run run{.stop = prepare(draft)};
  if (run.stop) return run;

  try {
    loaded_->executor.try_set_ups();
  } catch (const Error& error) {
    run.stop = {.cause = Cause::set_up_failed, .message = error.what()};
  }
  run.answers = heard_;
  for (Answer& answer : run.answers) {
    answer.accepted = answer.answered() && answer.status() < 400;
  }
  finish(run);
  return run;
}

}  // namespace rook::mapper::trial
