#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rook/evidence/replay.h"
#include "rook/pipeline/fix.h"
#include "rook/pipeline/options.h"

// What the pipeline's commands end with. All text in it is free of secrets.
namespace rook::pipeline {

enum class ExitCode : std::uint8_t { held = 0, broken = 1, proves_nothing = 2 };

// A broken rule outweighs a doubt, and a doubt outweighs a pass.
ExitCode worst_of(ExitCode one, ExitCode other);

struct RegressionTest {
  enum class State : std::uint8_t { fails_as_it_should, passes, errors, not_run };

  std::filesystem::path file;
  State state = State::not_run;
  std::string command;
  std::string output;  // Its last lines, if it did not fail as it should.
};

struct Finding {
  evidence::Counterexample counterexample;
  std::optional<std::filesystem::path> file;  // Empty if it could not be saved.
  bool is_new = false;
  std::size_t steps_before = 0;
  search::Effort found_after;
  double minimal_after_seconds = 0;
  std::optional<RegressionTest> test;
  std::optional<std::string> expected_because;  // Set if the user has marked it as intended.
  std::optional<Fix> fix;
};

// A reason why a run proves nothing.
struct Problem {
  // All but `other` are about one rule or action, and another shard's search may settle them.
  enum class Kind : std::uint8_t { other, rule_error, rule_unchecked, never_accepted };

  std::string message;
  std::string hint;
  std::optional<evidence::Counterexample> steps;  // What led to it.
  Kind kind = Kind::other;
  std::string subject;  // The rule's id, or the action's name.
};

struct ActionOutcome {
  std::string name;
  std::size_t accepted = 0;
  std::size_t refused = 0;
  std::size_t failed = 0;
  bool expects_refusal = false;

  std::size_t sent() const { return accepted + refused + failed; }
  // Sent often enough to tell that its request is wrong.
  bool is_never_accepted() const;
};

struct RuleOutcome {
  enum class Status : std::uint8_t { held, broken, error, unchecked, skipped };

  std::string id;
  Status status = Status::skipped;
  std::size_t checks = 0;
  std::optional<Finding> finding;
  std::string text;
  Position position;  // In the model.

  // Broken, and not as the user expects.
  bool fails_the_run() const;
};

std::string_view to_string(RuleOutcome::Status status);

struct RunOutcome {
  std::uint64_t seed = 0;
  search::Effort effort;
  std::size_t steps = 0;
  std::size_t inconclusive = 0;
  int workers = 0;
  int instances = 0;
  std::vector<ActionOutcome> actions;
  std::vector<RuleOutcome> rules;
  std::vector<std::string> skipped_fields;
  std::vector<std::string> notices;
  std::vector<Problem> problems;
  std::filesystem::path model_file;
  std::string model_hash;
  Shard shard;
  // Set by a command whose exit code does not follow from the rules, such as `rook fix`.
  std::optional<ExitCode> command_exit_code;

  ExitCode exit_code() const;
};

struct InitialFile {
  enum class State : std::uint8_t { created, replaced, kept };

  std::filesystem::path file;
  State state = State::kept;
};

struct VerifyOutcome {
  evidence::Replay::Verdict verdict = evidence::Replay::Verdict::held;
  ExitCode replayed = ExitCode::held;  // Held, too, for a break that is expected.
  std::optional<RunOutcome> search;    // Only after a replay that held.

  ExitCode exit_code() const { return search ? search->exit_code() : replayed; }
};

}  // namespace rook::pipeline
