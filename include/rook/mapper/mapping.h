#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rook/model/draft.h"
#include "rook/openapi/description.h"

namespace rook::mapper {

// What became of one operation.
struct OperationUse {
  enum class Kind : std::uint8_t { action, reader, set_up, left_out };

  std::string method;
  std::string path;
  Kind kind = Kind::left_out;
  std::string name;    // Of the action, reader or role.
  std::string reason;  // Why it is left out, or why its action has `weight: 0`.
};

struct Mapping {
  model::Draft draft;  // Roles, actions, readers, faults and `app.base_path`.
  std::vector<OperationUse> operations;
  std::vector<std::string> notes;
};

// Needs no app. The draft always loads.
Mapping map_description(const openapi::Description& description);

}  // namespace rook::mapper
