#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "node.h"

namespace rook::openapi {

// A key of `paths` with a leading slash, no fragment, and `{id}` for a router's `:id`.
std::string normal_path(std::string_view key);
// The names in braces, each once.
std::vector<std::string> placeholders_in(std::string_view path);
// The path that `servers` or `basePath` of this node puts first: empty, or with a leading and no
// trailing slash. Nothing if the node has neither.
std::optional<std::string> base_path_of(const Node& node);
// "GET /a/{id}" for "#/paths/~1a~1{id}/get".
std::string request_line_at(std::string_view reference);

}  // namespace rook::openapi
