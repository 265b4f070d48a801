#include <algorithm>

#include "rook/value/json.h"

namespace rook {
namespace {

// Steps through text that is known to be JSON. The parser's events carry no positions.
class Skimmer {
 public:
  explicit Skimmer(std::string_view text) : text_(text) {}

  std::size_t first_value() const {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return next_token(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  }

  // Where the named member of the list or map at `start` begins.
  std::optional<std::size_t> member(std::size_t start, const std::string& name) const {
    const bool is_map = at(start) == '{';
    if (!is_map && at(start) != '[') return std::nullopt;
    std::optional<std::size_t> found;
    auto offset = next_token(start + 1);
    for (std::size_t index = 0; !is_closer(at(offset)); ++index) {
      Value key = std::to_string(index);
      if (is_map) {
        const auto key_end = end_of_value(offset);
        key = try_parse_json(text_.substr(offset, key_end - offset)).value_or(Value());
        offset = next_token(key_end);
      }
      if (key == Value(name)) found = offset;
      offset = next_token(end_of_value(offset));
    }
    return found;
  }

 private:
  static bool is_closer(char c) { return c == '}' || c == ']'; }

  // The end of the text closes whatever is open.
  char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '}'; }

  std::size_t next_token(std::size_t offset) const {
    return std::min(text_.find_first_not_of(" \t\r\n,:", offset), text_.size());
  }

  std::size_t end_of_token(std::size_t offset) const {
    const char first = at(offset);
    if (first == '{' || first == '[' || is_closer(first)) return offset + 1;
    if (first != '"') return std::min(text_.find_first_of(" \t\r\n,]}", offset), text_.size());
    for (++offset; offset < text_.size() && text_[offset] != '"'; ++offset) {
      if (text_[offset] == '\\') ++offset;
    }
    return offset + 1;
  }

  std::size_t end_of_value(std::size_t offset) const {
    int depth = 0;
    do {
      offset = next_token(offset);
      if (at(offset) == '{' || at(offset) == '[') ++depth;
      if (is_closer(at(offset))) --depth;
      offset = end_of_token(offset);
    } while (depth > 0);
    return offset;
  }

  std::string_view text_;
};

// A JSON pointer writes "~" as "~0" and "/" as "~1".
std::string unescape(std::string_view part) {
  std::string name;
  while (!part.empty()) {
    const bool escaped = part.starts_with("~0") || part.starts_with("~1");
    name += part.starts_with("~1") ? '/' : part.front();
    part.remove_prefix(escaped ? 2 : 1);
  }
  return name;
}

}  // namespace

Position locate_in_json(const SourceFile& file, std::string_view pointer) {
  const Skimmer skimmer(file.text);
  auto offset = skimmer.first_value();
  while (pointer.starts_with('/')) {
    pointer.remove_prefix(1);
    const auto part = pointer.substr(0, pointer.find('/'));
    pointer.remove_prefix(part.size());
    const auto member = skimmer.member(offset, unescape(part));
    if (!member) break;
    offset = *member;
  }
  return file.position_at(offset);
}

}  // namespace rook
