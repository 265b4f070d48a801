#pragma once

#include <deque>
#include <map>
#include <set>

#include "planning/planner.h"
#include "rook/support/interrupt.h"
#include "running/pool.h"
#include "running/scaler.h"

namespace rook::search {

// Hands plans to the pool and takes the results in the order of their indexes, so that the lowest
// failing index wins. Whatever looks wrong is looked at again with the workers paused.
class Coordinator {
 public:
  Coordinator(engine::Context& context, engine::Target& target,
              const std::vector<const model::Rule*>& rules, const Settings& settings,
              const Hooks& hooks);

  Result run();

 private:
  void search_until_done();
  void submit_plans();
  void take_in(Finished finished);
  void count(const engine::Trace& trace);
  void stop_if_hopeless() const;
  void measure_effort();
  RuleTally& tally(const model::Rule& rule);
  void update_live_rules();
  bool is_live(const model::Rule& rule) const;

  // In inquiry.cpp.
  void repeat_alone_if_doubtful(Finished& finished);
  void look_into_outage(Finished& finished);
  void hunt_crash(const engine::Trace& trace);
  void look_into_breaks(const Finished& finished);
  void look_into_unstable_fields(const engine::Trace& trace);
  void look_into_rule_errors(const Finished& finished);
  Ruling judge(Pool::Pause& pause, Suspect& suspect);
  void isolate_further(Isolation had, const std::string& what_happened);

  engine::Context& context_;
  const Settings& settings_;
  const Hooks& hooks_;
  Planner planner_;
  Pool pool_;
  Scaler scaler_;
  Result result_;
  std::shared_ptr<const engine::RuleSet> live_rules_;

  Clock::time_point started_ = Clock::now();
  std::uint64_t requests_before_;
  Effort spent_on_proofs_;
  std::size_t submitted_ = 0;
  std::size_t taken_ = 0;
  std::size_t restarts_ = 0;
  double restart_seconds_ = 0;

  std::deque<model::Sequence> recent_;
  std::set<const model::Rule*> evaluated_;  // Checked through a whole sequence without an error.
  std::map<const model::Rule*, int> failed_proofs_;
  std::map<std::string, int> field_hearings_;
  int second_chances_ = 6;
  int cured_alone_ = 0;
  int crashes_ = 0;
  int hangs_ = 0;
  int crash_hunts_ = 0;
  bool crash_is_proven_ = false;
};

}  // namespace rook::search
