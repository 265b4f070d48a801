#pragma once

#include <cstdint>
#include <optional>

#include "rook/evidence/counterexample.h"
#include "rook/search/search.h"

namespace rook::evidence {

struct ReplaySettings {
  std::optional<int> times;
  // Whether steps that are now refused lead to a search around the stored ones.
  bool searches_around = true;
  int workers = 1;
};

struct Replay {
  enum class Verdict : std::uint8_t { held, broken, proves_nothing };

  Verdict verdict = Verdict::held;
  int times_run = 0;
  int times_broken = 0;
  bool has_missed_rule = false;  // The stored steps never put the rule to the test.
  Counterexample seen;           // What one replay did, or else what the search around it found.
  std::optional<std::size_t> refused_step;  // The first that was accepted before.
  std::size_t sequences_around = 0;
  std::optional<Error> reason;  // Why it proves nothing.
};

// The counterexample must have been loaded with the context's model.
Replay replay(engine::Context& context, engine::Target& target, const Counterexample& stored,
              const ReplaySettings& settings);

}  // namespace rook::evidence
