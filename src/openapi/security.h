#pragma once

#include "documents.h"
#include "rook/openapi/description.h"

namespace rook::openapi {

std::vector<SecurityScheme> read_security_schemes(Documents& documents);
// Fills in who may call the operation, from a `security` list.
void read_needs(Operation& operation, const Node& security);
// The value of `in`.
std::optional<Parameter::Place> place_named(std::string_view word);

}  // namespace rook::openapi
