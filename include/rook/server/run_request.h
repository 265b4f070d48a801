#pragma once

#include <optional>
#include <string>

#include "rook/pipeline/options.h"

namespace rook::server {

// All that a user may ask of a served run.
struct RunRequest {
  std::optional<std::string> example;
  std::optional<std::string> repo;
  pipeline::SearchOptions search;  // Less its guidance.
  bool proposes = false;
  bool approves_by_itself = false;
  bool is_unattended = false;
  bool stops_at_diagnosis = false;
  // Of the terminal that will show it.
  bool has_colour = false;
  bool is_live = false;
};

}  // namespace rook::server
