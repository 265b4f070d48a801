#pragma once

#include <optional>
#include <string>

#include "description/params.h"
#include "rook/openapi/description.h"

namespace rook::mapper {

bool is_time(const std::string& name, const openapi::Schema& schema);
// A template for a date or time in the next days, close enough to others for periods to overlap.
Value time_value(const std::string& name, const openapi::Schema& schema, Params& params);

}  // namespace rook::mapper
