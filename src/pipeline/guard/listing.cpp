#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bindings.h"
#include "model_file.h"
#include "rook/evidence/store.h"
#include "rook/git/checkout.h"
#include "rook/pipeline/guard.h"
#include "rook/support/encoding.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using State = SavedFinding::State;

bool binds(const std::optional<git::File>& manifest, const std::string& witness_hash) {
  return manifest && decode_text(manifest->content).find(witness_hash) != std::string::npos;
}

// A fix's commit binds its finding. One that HEAD binds too is on every later branch, so there
// only the branch's name tells whose fix it is.
std::string find_fix(const fs::path& repo, const evidence::Binding& bound) {
  try {
    const auto checkout = git::Checkout::open(repo);
    if (!checkout) {
      const fs::path patch = repo / fmt::format("rook/reports/fix-{}.patch", bound.cx_id);
      std::error_code ignored;
      return fs::exists(patch, ignored) ? patch.lexically_normal().string() : "";
    }
    const bool is_committed =
        binds(checkout->read_at_head(evidence::manifest_path), bound.witness_hash);
    const std::string start = "rook/fix-" + (is_committed ? bound.rule_id : "");
    for (const std::string& branch : checkout->branches(start)) {
      if (checkout->has_merged("refs/heads/" + branch)) continue;
      const auto manifest = checkout->read_at("refs/heads/" + branch, evidence::manifest_path);
      if (binds(manifest, bound.witness_hash)) return branch;
    }
    return "";
  } catch (const Error&) {
    // The findings can be listed without git.
    return "";
  }
}

SavedFinding describe(const fs::path& repo, const fs::path& file, const evidence::Binding* bound) {
  SavedFinding finding{.id = file.stem().string(), .state = State::unbound};
  try {
    finding.counterexample = evidence::load_counterexample(file);
    finding.rule_id = finding.counterexample->rule.id;
  } catch (const Error& error) {
    if (bound == nullptr) finding.flaws.emplace_back(error.what());
  }
  if (bound == nullptr) return finding;

  finding.rule_id = bound->rule_id;
  if (bound->test) finding.test = regression_file(repo, bound->test->name);
  for (const Flaw& flaw : find_flaws(repo, *bound)) {
    finding.flaws.push_back(flaw.text);
  }
  if (has_bound_witness(repo, *bound)) finding.expected_because = bound->expected_because;
  finding.fix = find_fix(repo, *bound);
  finding.state = finding.fix.empty() ? State::guarded : State::fix_ready;
  if (finding.expected_because) finding.state = State::expected;
  if (!finding.flaws.empty()) finding.state = State::altered;
  return finding;
}

}  // namespace

evidence::Label SavedFinding::label() const {
  if (expected_because) return evidence::Label::expected;
  return counterexample ? evidence::label_of(*counterexample) : evidence::Label::exploratory;
}

std::string_view to_string(State state) {
  constexpr std::array names{"guarded", "fix ready", "expected", "unbound", "altered"};
  return names[static_cast<std::size_t>(state)];
}

std::vector<SavedFinding> list_findings(const fs::path& repo) {
  check_repo(repo);
  const evidence::Manifest manifest = evidence::ManifestFile(repo).load();
  std::vector<SavedFinding> findings;
  for (const std::string& id : known_ids(repo, manifest)) {
    findings.push_back(describe(repo, evidence::Store(repo).file_of(id), manifest.find(id)));
  }
  return findings;
}

SavedFinding look_up_finding(const fs::path& repo, const std::string& counterexample) {
  const fs::path file = evidence::Store(repo).find(counterexample);
  // Throws for a damaged file, which the listing only notes.
  evidence::load_counterexample(file);
  if (!is_in_store(repo, file)) return describe(repo, file, nullptr);
  try {
    const evidence::Manifest manifest = evidence::ManifestFile(repo).load();
    return describe(repo, file, manifest.find(file.stem().string()));
  } catch (const Error& error) {
    SavedFinding finding = describe(repo, file, nullptr);
    finding.flaws.emplace_back(error.what());
    return finding;
  }
}

}  // namespace rook::pipeline
