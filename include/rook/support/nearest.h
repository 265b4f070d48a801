#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rook {

// The choice that the word is a near miss of: the one that `suggest` names.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& choices);

}  // namespace rook
