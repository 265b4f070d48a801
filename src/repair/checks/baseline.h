#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "checks/effects.h"
#include "checks/rig.h"

namespace rook::repair {

// What the app does without any patch. Each answer is found once, when it is first needed, and the
// app is stopped again afterwards.
class Baseline {
 public:
  Baseline(const Workshop& workshop, const git::Changes& rook_files);

  // Throws Error unless the rule breaks.
  Reproduction reproduce(const evidence::Counterexample& counterexample);
  bool has_reproduced(const evidence::Counterexample& counterexample) const {
    return effective_steps_.contains(counterexample.id);
  }
  // Which of its steps changed a reading, once it is reproduced.
  const std::set<std::size_t>& effective_steps(
      const evidence::Counterexample& counterexample) const {
    return effective_steps_.at(counterexample.id);
  }
  const TestRun& project_tests();
  const TestRun& project_tests_again();
  const regression::Trial& regression_test(const Case& subject);

  // Whether the rule of this break can be broken here too, by the same steps or by others.
  bool breaks(const evidence::Counterexample& seen);
  bool cannot_evaluate(const model::Rule& rule);
  ActionEffects effects_of(const std::string& action);
  bool crashes(const model::Sequence& steps);

 private:
  // Runs it with the app up.
  template <typename Work>
  auto with_app(const Work& work);
  search::RuleTally search_briefly(const model::Rule& rule, std::vector<model::Sequence> starts);

  const Workshop& workshop_;
  Rig rig_;
  std::optional<TestRun> project_tests_;
  std::optional<TestRun> second_project_tests_;
  std::map<std::string, std::set<std::size_t>> effective_steps_;
  std::map<std::string, regression::Trial> regression_tests_;
  std::set<std::string> broken_rules_;
  std::optional<Effects> effects_;
};

}  // namespace rook::repair
