#pragma once

#include <yaml-cpp/eventhandler.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <streambuf>
#include <string>
#include <utility>

#include "yaml/syntax_error.h"

namespace rook::model::yaml {

// In the size of a document, long text counts as several values.
inline constexpr std::size_t text_bytes_per_value = 32;

// Hands a file to yaml-cpp's parser. That keeps all of an open bracket in memory before it reports
// any of it, at a hundred times its size, so the limits on what is built would come too late.
class Feed : private std::streambuf {
 public:
  enum class Documents : std::uint8_t { first, all };

  explicit Feed(std::string source) : source_(std::move(source)) {}

  // With `all`, the handler must throw at a document that has no `---`: junk yields them endlessly.
  std::optional<SyntaxError> parse(YAML::EventHandler& handler, Documents documents);
  // The handler calls this for each value that it is given.
  void note_progress() { signs_held_ = 0; }

 private:
  int_type underflow() override;

  std::string source_;
  std::size_t given_ = 0;
  std::size_t signs_held_ = 0;
  std::size_t held_from_ = 0;
};

}  // namespace rook::model::yaml
