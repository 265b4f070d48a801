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

// Maps the description, or else the routes in the source, and sends every set-up, action and reader
// for real to repair it from the app's replies. An action that is never accepted gets `weight: 0`
// and a comment. The result's draft always loads. Throws Error if there is nothing to map.
Mapping map_app(const Bench& bench);

}  // namespace rook::mapper
