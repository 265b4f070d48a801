#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace rook::regression {

// Source text whose bracketed lists go on one line if they fit, and else have a line an item.
class Code {
 public:
  enum class Brackets : std::uint8_t { round, square, curly, padded_curly };

  Code() = default;
  Code(std::string text);
  Code(const char* text) : Code(std::string(text)) {}
  static Code enclose(Brackets brackets, std::vector<Code> items);

  Code& operator+=(const Code& more);
  friend Code operator+(Code left, const Code& right) { return left += right; }

  std::string on_one_line() const;
  // Whole lines, `depth` levels in.
  std::string render(std::size_t depth, std::size_t indent_width) const;

 private:
  // Text, and then a list unless this is the last piece.
  struct Piece {
    std::string text;
    Brackets brackets = Brackets::round;
    std::vector<Code> items;
  };

  static std::string list_on_one_line(const Piece& piece);
  void write(std::string& out, std::size_t indent, std::size_t indent_width) const;

  std::vector<Piece> pieces_{1};
};

}  // namespace rook::regression
