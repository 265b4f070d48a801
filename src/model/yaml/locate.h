#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "yaml/node.h"

namespace rook::model::yaml {

// yaml-cpp says only where a node begins. These find the rest in the file's text.

// Where the node's tag is, if it has one, and where its content begins, past any tag and anchor.
struct NodeStart {
  std::optional<std::size_t> tag;
  std::size_t content = 0;
};
NodeStart find_start(std::string_view source, std::size_t mark);

// The quote that closes the one at `opening`.
std::optional<std::size_t> find_closing_quote(std::string_view source, std::size_t opening);

// Where byte `index` of a scalar's text was written, whatever its quotes, escapes and folding.
std::size_t locate(std::string_view source, const Node& scalar, std::size_t index);

// What word processors and chat programs put in place of ' and ".
bool starts_with_curly_quote(std::string_view text);
inline constexpr std::string_view curly_quote_hint = "replace the curly quotes with straight ones";

}  // namespace rook::model::yaml
