#pragma once

#include <string>

#include "adapter.h"
#include "description.h"
#include "rook/pipeline/scan.h"

namespace rook::pipeline {

// Searches one function again and again, each time for an exception that it has not yet shown.
class FunctionScan {
 public:
  struct Setting {
    Adapter& adapter;
    const std::filesystem::path& repo;
    const ScanOptions& options;
    const Listener& listener;
    RunOutcome& outcome;
  };

  FunctionScan(const Setting& setting, FunctionDescription function);

  void run(std::int64_t calls, double seconds);

 private:
  // True if it found a new exception.
  bool search_once(const search::Settings& settings);
  search::Ruling judge(engine::Executor& executor, const search::Suspect& suspect);
  void keep(Finding& finding);
  void conclude();
  RuleOutcome outcome_for(const model::Rule& rule, RuleOutcome::Status status) const;

  const Setting& setting_;
  FunctionDescription function_;
  Value::List known_;  // The exceptions so far.
  ActionOutcome calls_;
  search::Effort effort_;
  bool is_in_doubt_ = false;
};

}  // namespace rook::pipeline
