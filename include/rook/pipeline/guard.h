#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/evidence/witness.h"
#include "rook/pipeline/pipeline.h"

// The commands that keep saved findings fixed. They throw Error for bad input.
namespace rook::pipeline {

struct SavedFinding {
  enum class State : std::uint8_t {
    guarded,    // Bound and intact. Only a replay can tell whether it is fixed.
    fix_ready,  // A verified fix waits on a branch or in a patch file.
    expected,
    unbound,
    altered,
  };

  std::string id;
  std::string rule_id;
  std::optional<evidence::Counterexample> counterexample;  // Empty if it cannot be read.
  State state = State::guarded;
  std::optional<std::string> expected_because;
  std::optional<std::filesystem::path> test;
  std::string fix;                 // The branch or the patch file.
  std::vector<std::string> flaws;  // How its files differ from what the manifest binds.

  evidence::Label label() const;
};

std::string_view to_string(SavedFinding::State state);

// Every counterexample that is saved or bound, in order. Needs no app and no model.
std::vector<SavedFinding> list_findings(const std::filesystem::path& repo);
// Takes an id or a path, which may be outside the repo.
SavedFinding look_up_finding(const std::filesystem::path& repo, const std::string& counterexample);

// Marks a finding as intended or, with no reason, takes the mark away. Gives its id.
std::string expect(const std::filesystem::path& repo, const std::string& counterexample,
                   const std::optional<std::string>& reason);

// Binds the files of one finding, or of all, as they are now. Gives a sentence for each change.
std::vector<std::string> accept(const ProjectOptions& project,
                                const std::optional<std::string>& counterexample);

struct VerifyOptions {
  ReplayOptions replay;
  SearchOptions search;
  bool runs_tests = false;  // They are code from the repo.
};

// A replay, and then a search of every approved rule.
VerifyOutcome verify(const ProjectOptions& project, const VerifyOptions& options, const Face& face);

// Checks the bindings and replays each finding, writing nothing in the repo. The outcome has a rule
// for each finding.
RunOutcome verify_all(const ProjectOptions& project, const VerifyOptions& options,
                      const Face& face);

}  // namespace rook::pipeline
