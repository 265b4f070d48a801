#pragma once

#include <atomic>
#include <chrono>
#include <memory>

#include "rook/engine/context.h"
#include "rook/engine/rule_set.h"
#include "rook/engine/step_source.h"
#include "rook/engine/target.h"
#include "rook/engine/trace.h"

namespace rook::engine {

inline constexpr std::chrono::milliseconds crash_linger(100);

struct RunOptions {
  // Entities take the stored names, and `owner` and `where` are not enforced.
  bool replay = false;
  // Nothing else uses the instance, so the executor may start it again if it is down.
  bool alone = true;
  // How long to wait after the last step for a crash that follows the reply.
  std::chrono::milliseconds linger{};
  // A rule with `settle_ms` that compares with the past first gives the past that long to settle.
  // That is too slow for a search, which may therefore see breaks that are none.
  bool settles_the_past = false;
  bool keeps_sights = false;
  // Looked at between steps.
  const std::atomic<bool>* cancelled = nullptr;
};

// Runs sequences against one instance and checks the rules after each step. Nothing else in rook
// decides that a rule is broken. One thread uses it at a time.
//
// It throws Interrupted, and Error if the app cannot be started again.
class Executor {
 public:
  Executor(Context& context, Target& target);

  Trace run(StepSource& source, const RuleSet& rules, const RunOptions& options = {});
  Trace run(const model::Sequence& sequence, const RuleSet& rules, const RunOptions& options = {});

  // Whether a state rule is false before any step, as it may stay once it has been broken.
  bool is_broken_already(const RuleSet& state_rules);

  // Sets up one actor of each role that the model uses. Throws Error, naming the role, the request
  // and the status.
  void try_set_ups();
  // Stops keeping connections open if the app turns out to serve only one at a time.
  void try_second_connection();

  // The control experiment for a builtin that compares entities: runs the steps without the one
  // that was blamed, then only reads for `patience`. True if every difference turns out to be a
  // field that changes on its own; those are skipped from then on.
  bool explained_by_drift(const model::Sequence& sequence, const Break& broken,
                          std::chrono::microseconds patience, const RunOptions& options);

  Context& context() { return context_; }
  Target& target() { return target_; }

 private:
  void get_ready(const RunOptions& options);
  Trace run_once(StepSource& source, const RuleSet& rules, const RunOptions& options,
                 const model::Sequence* known_steps);
  Trace run_with_care(StepSource& source, const RuleSet& rules, const RunOptions& options,
                      const model::Sequence* known_steps);

  Context& context_;
  Target& target_;
  std::unique_ptr<http::Transport> transport_;
  int epoch_ = -1;
};

// Why the trace ended early, ready to show. It must have a stop.
Error describe_stop(const Trace& trace, const Secrets& secrets);

// Whether a value reads as a point in time: ISO 8601 or HTTP date text, or a recent Unix time.
bool looks_like_time(const Value& value);

}  // namespace rook::engine
