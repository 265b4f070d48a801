#pragma once

#include <string>

#include "description/params.h"
#include "rook/openapi/description.h"

namespace rook::mapper {

// Whether the app might connect to what this field holds. It only ever gets an `.invalid` host.
bool is_address(const std::string& name, const openapi::Schema& schema);
bool is_password(const std::string& name);
bool is_email(const std::string& name, const openapi::Schema& schema);

// A template for a text that suits the field's name and schema.
Value text_value(const std::string& name, const openapi::Schema& schema, Params& params);
// A template for a text that fits the schema, and differs whenever `token` does if it can.
std::string unique_text(const openapi::Schema& schema, const std::string& token);

}  // namespace rook::mapper
