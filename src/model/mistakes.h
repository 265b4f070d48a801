#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "rook/support/error.h"

namespace rook::model {

inline constexpr std::size_t max_mistakes_shown = 50;

// Collects what is wrong with a file, so that all of it is reported at once.
class Mistakes {
 public:
  explicit Mistakes(const SourceFile& file);

  const SourceFile& file() const { return file_; }
  Position position_at(std::size_t offset) const;

  // A repeat is dropped: text under a YAML anchor is read once for each alias.
  void add(std::size_t offset, std::string message, std::string hint);
  bool empty() const { return hints_.empty(); }
  // Throws SourceError with the mistakes in the order of the file.
  [[noreturn]] void raise() const;
  // The same, saying that rook has stopped looking.
  [[noreturn]] void raise_early() const;

 private:
  std::size_t characters_before(std::size_t offset) const;
  std::vector<Diagnostic> first_few() const;

  const SourceFile& file_;
  std::vector<std::size_t> line_starts_{0};
  std::vector<std::size_t> characters_before_block_{0};
  std::map<std::pair<std::size_t, std::string>, std::string> hints_;  // By offset and message.
};

}  // namespace rook::model
