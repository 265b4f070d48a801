#pragma once

#include <vector>

#include "rook/search/search.h"

namespace rook::search {

struct RecordedStep {
  engine::StepRecord record;
  std::vector<Value> responses;  // For each call: {status, ok, body}, or null if there was none.
  std::vector<engine::Entity> entities;  // All of the sequence's, as read after the step.
  Value state;
};

struct Recording {
  std::vector<RecordedStep> steps;
  std::optional<engine::Stop> stop;
};

// A search with no rule, in which every reader runs after every step. Text from the app is not
// redacted. An app that crashes is started again. Throws Interrupted, and Error if a set-up fails.
std::vector<Recording> record(engine::Context& context, engine::Target& target,
                              const Settings& settings);

}  // namespace rook::search
