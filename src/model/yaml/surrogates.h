#pragma once

#include <string>
#include <string_view>

namespace rook::model::yaml {

// JSON, which is YAML too, escapes 🙂 as "\ud83d\ude42", and yaml-cpp refuses that. This respells
// such pairs as "\U0001f642". Every value starts at the same offset as before.
std::string join_surrogate_pairs(std::string_view source);

}  // namespace rook::model::yaml
