#pragma once

#include <vector>

#include "description/api.h"

namespace rook::mapper {

struct Reader {
  model::DraftReader draft;
  const Route* route = nullptr;
};

// For each type and role that has a request which shows one, and can be filled in from what is
// captured. To be called once the actions are made.
std::vector<Reader> find_readers(const Api& api);

}  // namespace rook::mapper
