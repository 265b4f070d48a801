#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>

#include "rook/app/sandbox.h"
#include "rook/lawmaker/review.h"
#include "rook/mapper/mapping.h"
#include "rook/pipeline/outcome.h"

// What the pipeline tells whoever shows it. References last only as long as the call.
namespace rook::pipeline {

enum class Step : std::uint8_t { understand, rules, search, shrink, fix, ship };

std::string_view to_string(Step step);

// Steps come in order, but some are left out, and a search goes on after each shrinking.
struct StepStarted {
  Step step;
};

// What takes a while; the next event ends it.
struct Working {
  std::string text;
};

struct Scouted {
  const survey::Survey& survey;
};

struct AppPreparing {
  enum class Phase : std::uint8_t { copying, setting_up, starting };

  Phase phase;
  std::string command;  // As written in the model, so without secrets.
};

struct AppReady {
  std::string url;
  double seconds = 0;
  app::Sandbox::Kind sandbox = app::Sandbox::Kind::none;
};

struct Mapped {
  const mapper::Mapping& mapping;
  std::string source;  // The description; empty if the routes came from the source.
};

struct RulesHeard {
  const std::vector<lawmaker::Verdict>& verdicts;
};

struct RulesSaved {
  std::filesystem::path file;
  const std::vector<lawmaker::Proposal>& proposals;
};

struct AgentUsed {
  std::string cost;
  std::filesystem::path transcript;
};

struct SearchStarted {
  std::uint64_t seed = 0;
  std::size_t rules = 0;
  std::int64_t sequences = 0;
  double seconds = 0;
  int workers = 0;
};

struct SearchProgress {
  search::Effort effort;
  std::size_t rules_holding = 0;
  std::size_t rules_broken = 0;
};

struct Shrinking {
  const std::string& rule_id;
  std::size_t steps = 0;
};

struct Found {
  const Finding& finding;
};

struct Replaying {
  const evidence::Counterexample& stored;
};

struct Replayed {
  const evidence::Counterexample& stored;
  const evidence::Replay& replay;
};

struct Diagnosed {
  const std::string& cx_id;
  const repair::Diagnosis& diagnosis;
  int round = 1;
};

struct PatchProposed {
  const std::string& cx_id;
  const std::string& diff;
  int round = 1;
};

// By the engine's limits on what a patch may touch, or by the Fix Reviewer.
struct PatchRefused {
  const std::string& cx_id;
  const std::vector<std::string>& reasons;
};

struct Checked {
  const std::string& cx_id;
  const repair::Check& check;
};

struct FixEnded {
  const Fix& fix;
};

struct Notice {
  std::string text;
};

using Event =
    std::variant<StepStarted, Working, Scouted, AppPreparing, AppReady, Mapped, RulesHeard,
                 RulesSaved, AgentUsed, SearchStarted, SearchProgress, Shrinking, Found, Replaying,
                 Replayed, Diagnosed, PatchProposed, PatchRefused, Checked, FixEnded, Notice>;

// Always called on the thread that started the command.
using Listener = std::function<void(const Event&)>;

}  // namespace rook::pipeline
