#pragma once

#include <optional>
#include <string>

#include "trial/ledger.h"

namespace rook::mapper::trial {

struct Manner {
  bool shares_parents = true;  // Two tasks are made in one project.
  std::string foreign;         // The requirement whose entity another actor is to make.
};

// `opening`, then whatever makes the entities that it lacks, then a call of the action. What
// `given` has is kept where it still fits. Empty if some type has no recipe yet.
std::optional<Script> lead_up_to(Ledger& ledger, const model::DraftAction& action,
                                 Script opening = {}, model::Call given = {},
                                 const Manner& manner = {});

// Another actor of the same role, if it has one.
std::optional<std::string> peer_of(Ledger& ledger, const std::optional<std::string>& actor);
// The actor whose call captures the entity.
std::optional<std::string> owner_in(const Script& script, const std::string& entity);

}  // namespace rook::mapper::trial
