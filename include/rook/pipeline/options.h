#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rook/search/guidance.h"

namespace rook::pipeline {

// Where the project and its app are.
struct ProjectOptions {
  std::filesystem::path repo = ".";
  std::optional<std::filesystem::path> model;
  std::optional<std::string> base_url;
  std::optional<std::string> sandbox;
};

struct Shard {
  int number = 1;  // From 1.
  int count = 1;
};

// What is left empty comes from the model's `search`.
struct SearchOptions {
  std::optional<std::uint64_t> seed;
  std::optional<std::int64_t> sequences;
  std::optional<double> seconds;
  std::optional<int> workers;
  std::vector<std::string> rule_ids;
  Shard shard;
  search::Guidance guidance;
};

struct FixOptions {
  bool stops_at_diagnosis = false;
  std::optional<std::filesystem::path> patch;  // Checked in place of an agent's.
  std::string patch_rule;                      // In a run: the rule whose finding gets it.
  bool allows_untested = false;                // Ship although the project's tests could not run.
  bool opens_pull_request = false;
  // Of the fourth check's search, in place of the run's own.
  std::optional<std::int64_t> sequences;
  std::optional<double> seconds;
};

struct RunOptions {
  SearchOptions search;
  FixOptions fix;
  bool propose = false;  // Even if the model has approved rules.
  bool approves_by_itself = false;
  std::optional<std::string> agent;
};

struct InitOptions {
  std::filesystem::path repo = ".";
  std::optional<std::filesystem::path> openapi;
  bool force = false;
};

struct ReplayOptions {
  std::optional<std::string> counterexample;  // An id or a path; all that are saved if empty.
  std::optional<int> times;
  bool exact = false;
};

}  // namespace rook::pipeline
