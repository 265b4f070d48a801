#pragma once

#include <vector>

#include "project.h"

namespace rook::pipeline {

// Searches a project's rules, and proves and keeps what breaks them.
class SearchStep {
 public:
  // Checks the options and the saved counterexamples, before any app is started.
  SearchStep(Project& project, const SearchOptions& options, const Listener& listener);

  void start_from(model::Sequence steps);
  // Opens the app unless it is open.
  RunOutcome run(bool app_is_open);

 private:
  void choose_rules(const std::vector<std::string>& ids);
  void choose_starting_points();
  void tell(const Event& event);
  void search();
  search::Ruling judge(engine::Executor& executor, const search::Suspect& suspect);
  RuleOutcome& outcome_of(const model::Rule& rule);

  Project& project_;
  const Listener& listener_;
  std::vector<const model::Rule*> rules_;
  bool needs_restarts_ = false;  // A rule was skipped for want of them.
  search::Settings settings_;
  RunOutcome outcome_;
};

}  // namespace rook::pipeline
