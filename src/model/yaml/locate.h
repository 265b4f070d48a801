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

// Finds where the bytes of a scalar's text were written, whatever its quotes, escapes and folding.
class Locator {
 public:
  Locator(std::string_view source, const Node& scalar);

  // Goes on from the last answer, so `index` must not be lower than the one before.
  std::size_t offset_of(std::size_t index);

 private:
  std::string_view source_;
  std::string_view text_;
  char opening_ = '\0';
  std::size_t index_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace rook::model::yaml
