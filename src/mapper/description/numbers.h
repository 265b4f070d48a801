#pragma once

#include <optional>
#include <string>

#include "description/params.h"
#include "rook/openapi/description.h"

namespace rook::mapper {

bool is_money(const Words& name);
// Money, or a number of things.
bool is_quantity(const Words& name);

// A template for a number in a small range that suits its name, within the schema's bounds.
Value number_value(const std::string& name, const openapi::Schema& schema, Params& params);
// The same for a number that is sent as text, as money often is. Empty if this is no such field.
std::optional<Value> number_as_text(const std::string& name, const openapi::Schema& schema,
                                    Params& params);

}  // namespace rook::mapper
