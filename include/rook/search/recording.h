#pragma once

#include <vector>

#include "rook/search/search.h"

namespace rook::search {

struct RecordedStep {
  engine::StepRecord record;
  std::vector<Value> responses;  // For each call: `response` as rules see it, or null if none came.
  std::vector<engine::Entity> entities;  // All of the sequence's, as read after the step.
  Value state;
};

struct Recording {
  std::vector<RecordedStep> steps;
  std::optional<engine::Stop> stop;
};

// A search with no rule, in which every reader runs after every step. Sequences run one at a time,
// and only starting points hold a `restart`. Text from the app is not redacted.
//
// If a reading failed or a request got no reply, the last step's entities and state may be those of
// the step before. A step whose template or capture failed is not among the steps.
//
// An app that crashes is started again. Throws Interrupted, and Error if a set-up fails.
std::vector<Recording> record(engine::Context& context, engine::Target& target,
                              const Settings& settings);

}  // namespace rook::search
