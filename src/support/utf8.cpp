#include "rook/support/utf8.h"

namespace rook {

std::string utf8_of_code(std::uint32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const int following = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  std::string bytes{static_cast<char>((0xFF80 >> following) | (code >> (6 * following)))};
  for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
    bytes += static_cast<char>(0x80 | ((code >> shift) & 0x3F));
  }
  return bytes;
}

bool is_inside_character(std::string_view utf8, std::size_t offset) {
  return offset < utf8.size() && (static_cast<unsigned char>(utf8[offset]) & 0xC0U) == 0x80U;
}

}  // namespace rook
