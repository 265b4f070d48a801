#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// The encodings in which an app may repeat a secret.
namespace rook {

struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// A text with an encoding taken off, which knows where each of its parts came from.
class Undisguised {
 public:
  // One layer of backslash escapes, percent-encoding and HTML's character references.
  static Undisguised from_escapes(std::string_view source);
  // Each word that could be base64, read from each of its first four characters.
  static Undisguised from_base64(std::string_view source);

  // Empty if there was nothing to take off.
  const std::string& text() const { return text_; }
  ByteRange in_source(ByteRange range) const;

 private:
  struct Part {
    std::size_t begin;  // In text_.
    ByteRange source;
    bool is_verbatim;
  };

  void append(std::string_view text, ByteRange source, bool is_verbatim);
  ByteRange source_of_byte(std::size_t offset) const;

  std::string text_;
  std::vector<Part> parts_;
};

}  // namespace rook
