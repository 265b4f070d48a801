#pragma once

#include <optional>
#include <string>
#include <vector>

#include "readings.h"
#include "rook/engine/rule_set.h"

namespace rook::engine {

// A call that was sent, with the entities that it touched.
struct SentCall {
  const model::Action* action = nullptr;
  const Entity* actor = nullptr;
  model::Named<const Entity*> required;
  model::Named<const Entity*> captured;
  Value params;
  Value response;
  Outcome outcome = Outcome::failed;
};

// The step that has just run. For a fault, `calls` are those of the request step before it.
struct Moment {
  const StepRecord& record;
  const std::vector<SentCall>& calls;
  const Snapshot& before;
};

// Checks the rules of one sequence, and writes what it finds into the trace.
class Referee {
 public:
  Referee(const model::Model& model, UnstableFields& unstable, const RuleSet& rules,
          const expr::Scope& root, World& world, Readings& readings, Trace& trace)
      : model_(model),
        unstable_(unstable),
        rules_(rules),
        root_(root),
        world_(world),
        readings_(readings),
        trace_(trace) {}

  void add_to_history(const StepRecord& record, const std::vector<SentCall>& calls);

  // `no_server_error`: before the readers run, and again if one of them fails or the app dies.
  void check_replies(const Moment& moment);
  void blame_reader(const Moment& moment, const Exchange& exchange);
  void blame_crash(const Moment& moment);
  // Every other rule but `serializable`, once the readers have run.
  void check_readings(const Moment& moment);
  // The `serializable` rules that ask for this group to be judged.
  std::vector<const model::Rule*> serializable_rules(const Moment& moment);

  bool all_broken() const;

 private:
  struct Judgement {
    std::size_t checks = 0;
    std::optional<Break> broken;
    std::optional<RuleError> error;
  };

  void record(const model::Rule& rule, Judgement judgement);
  Judgement judge(const model::Rule& rule, const Moment& moment);
  void judge_state_rule(const model::Rule& rule, Judgement& judgement);
  void judge_step_rule(const model::Rule& rule, const Moment& moment, Judgement& judgement);
  void judge_changes(const model::Rule& rule, const Moment& moment, Judgement& judgement);
  static void judge_in(const model::Rule& rule, const expr::Scope& scope, Judgement& judgement);
  bool builtin_applies(const model::Rule& rule, const Moment& moment, bool only_failed_calls);
  std::vector<const model::Rule*> unbroken(model::Builtin builtin) const;

  // Rebinds `all`, `state` and `history` to the latest readings.
  void look_again();
  void read_again();
  expr::Scope step_scope(const model::Rule& rule, const SentCall& call,
                         const Snapshot& before) const;

  const model::Model& model_;
  UnstableFields& unstable_;
  const RuleSet& rules_;
  const expr::Scope& root_;
  World& world_;
  Readings& readings_;
  Trace& trace_;
  expr::Scope scope_;
  Value::List history_;
};

}  // namespace rook::engine
