#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/repair/diagnosis.h"
#include "rook/repair/limits.h"
#include "rook/repair/verifier.h"
#include "rook/survey/survey.h"

// The Detective, the Surgeon and their reviewers. All that they say is a proposal.
namespace rook::repair {

// The handlers of the steps, the failing one first. It needs no agent and no app.
Diagnosis point_at_handlers(const evidence::Counterexample& counterexample,
                            const model::Model& model, const survey::Survey& survey,
                            const Secrets& secrets);

// A patch that was not verified, and what the engine said of it.
struct Attempt {
  std::string diff;
  std::string verdict;
};

// What the roles are told.
struct Dossier {
  agent::Agent& agent;
  const evidence::Counterexample& counterexample;
  const Reproduction& reproduction;
  const engine::Context& context;
  const survey::Survey& survey;
  const Source& source;
  const Limits& limits;
  std::vector<Attempt> attempts;
};

// The Detective's, once more if the Diagnosis Reviewer objects. Empty if the agent gives none whose
// lines exist and whose files may be changed.
std::optional<Diagnosis> diagnose(const Dossier& dossier);

struct Draft {
  git::Changes patch;
  std::vector<std::string> faults;      // Why the engine does not take it.
  std::vector<std::string> objections;  // The Fix Reviewer's. The checks decide all the same.
};

// The Surgeon's, once more if the Fix Reviewer objects. Empty if the agent gives none.
std::optional<Draft> write_fix(const Dossier& dossier, const Diagnosis& diagnosis);

}  // namespace rook::repair
