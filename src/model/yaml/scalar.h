#pragma once

#include <optional>
#include <string_view>

#include "rook/value/value.h"
#include "yaml/node.h"

namespace rook::model::yaml {

// What an unquoted scalar is in YAML 1.2's core schema.
Node::Kind kind_of_plain(std::string_view text);

// Empty for a number that rook cannot hold: `.inf`, `.nan`, or one with an absurd exponent.
std::optional<Value> scalar_value(const Node& scalar);

}  // namespace rook::model::yaml
