#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rook {

// A problem that the user can mend. It ends a command with exit code 2.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  // What to do about it; may span lines.
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

// A place in a file. Both count from 1, and a column is a character, not a byte. Zero is unknown.
struct Position {
  int line = 0;
  int column = 0;

  auto operator<=>(const Position&) const = default;
};

struct Diagnostic {
  Position position;
  std::string message;
  std::string hint;
};

struct SourceFile {
  std::string name;
  std::string text;

  Position position_at(std::size_t byte_offset) const;
  // The message, the source line, and a caret with the hint.
  std::string render(const Diagnostic& diagnostic) const;
};

// Mistakes in a file. what() holds all of them, rendered and ready to print.
class SourceError : public Error {
 public:
  SourceError(const SourceFile& file, std::vector<Diagnostic> diagnostics);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace rook
