#pragma once

#include <string>
#include <vector>

#include "rook/model/model.h"

namespace rook::engine {

// Those of the captured fields by which a reader tells one entity from another.
std::vector<std::string> identifying_fields(const model::Reader& reader,
                                            std::vector<std::string> captured);

}  // namespace rook::engine
