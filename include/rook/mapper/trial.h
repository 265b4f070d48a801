#pragma once

#include <functional>
#include <string>

#include "rook/agent/agent.h"
#include "rook/engine/target.h"
#include "rook/mapper/mapping.h"
#include "rook/support/secrets.h"
#include "rook/survey/survey.h"

namespace rook::mapper {

struct Bench {
  const survey::Survey& survey;
  const openapi::Description* description = nullptr;
  engine::Target& target;
  agent::Agent* agent = nullptr;
  Secrets& secrets;  // Learns every secret of the trial, so that none reaches an agent or a file.
  std::function<void(const std::string&)> progress;
};

// For an app with no description: its routes as the source shows them, improved by the agent if
// there is one. Throws Error if there is nothing to map.
Mapping map_source(const Bench& bench);

// Sends every set-up, action and reader for real, and repairs them from the app's refusals. An
// action that is never accepted gets `weight: 0` and a comment. The result's draft always loads.
Mapping try_mapping(Mapping mapping, const Bench& bench);

}  // namespace rook::mapper
