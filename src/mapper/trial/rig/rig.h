#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rook/engine/context.h"
#include "rook/engine/target.h"
#include "rook/model/draft.h"
#include "trial/rig/answer.h"
#include "trial/rig/script.h"
#include "trial/rig/tap.h"

namespace rook::mapper::trial {

// What came of one sequence.
struct Run {
  Script calls;                          // Those that were sent, with the sequence's own names.
  std::vector<Answer> answers;           // One for each of them.
  std::vector<engine::Entity> entities;  // At the end; only their values, names and owners last.
  std::optional<engine::Stop> stop;
  Answer last;  // Of any request: after a stop, the one that went wrong.
  bool crashed = false;

  bool stopped_by(engine::Stop::Cause cause) const { return stop && stop->cause == cause; }
  // Whether the script's last call was sent, whatever the answer.
  bool reached_end_of(const Script& script) const { return answers.size() == script.size(); }
  bool accepted(const Script& script) const {
    return reached_end_of(script) && answers.back().accepted && !stop;
  }
};

// The run again, without the calls that came to nothing.
Script accepted_calls(const Run& run);

// Runs drafts on the app through the executor, and keeps the trial's budget. A draft that does not
// load gives a run that stopped with an error in the model.
class Rig {
 public:
  Rig(engine::Target& target, Secrets& secrets, Listener listener);
  ~Rig();

  Run run(const model::Draft& draft, engine::StepSource& source);
  // The answers to the set-up's requests, as far as it got.
  Run set_up(const model::DraftApp& app, const model::DraftRole& role);
  // Shared actors are set up anew.
  void forget_sessions() { target_.forget_shared_sessions(); }

  // Whether less than this part of the budget is spent.
  bool has_budget(double part = 1) const;
  // Why the app could not be started again, once that has happened.
  const std::optional<std::string>& loss() const { return loss_; }

 private:
  struct Loaded;
  class Scribe;

  std::optional<engine::Stop> prepare(const model::Draft& draft);
  void hear(const http::Request& request, const http::Response& response);
  void finish(Run& run);

  engine::Target& original_;
  Secrets& secrets_;
  Listener listener_;
  engine::Target target_;
  std::unique_ptr<Loaded> loaded_;
  std::vector<Answer> heard_;
  std::optional<std::string> loss_;
  std::size_t requests_ = 0;
  double seconds_ = 0;
};

}  // namespace rook::mapper::trial
