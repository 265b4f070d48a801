#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "rook/engine/executor.h"

namespace rook::repair {

// The positions of the steps after which anything read differently. The trace must have its sights.
std::set<std::size_t> find_effective_steps(const engine::Trace& trace);

struct ActionEffects {
  bool is_ever_accepted = false;
  std::size_t accepted_alone = 0;  // Outside parallel groups, where its own effect can be seen.
  std::size_t effective = 0;       // Those of them after which anything read differently.
};
using Effects = std::map<std::string, ActionEffects>;

// What each action does in a short search with a fixed seed.
Effects sample_effects(engine::Context& context, engine::Target& target, std::int64_t sequences);

struct Trial;

// Accepting a request and doing nothing would satisfy most rules. That can be the right fix for the
// step that breaks the rule, but not for an earlier one of the same action, which broke nothing.
std::optional<std::size_t> find_emptied_step(const Trial& trial);

// An action, other than the one that breaks the rule, that mostly changed something without the
// patch and never does with it. One that should only read may well be fixed that way.
std::optional<std::string> find_emptied_action(const Trial& trial);

}  // namespace rook::repair
