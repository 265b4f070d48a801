#include "yaml/locate.h"

#include <algorithm>
#include <charconv>

#include "rook/support/text.h"

namespace rook::model::yaml {
namespace {

constexpr std::string_view blanks = " \t\n\r";

bool is_blank(unsigned code) {
  return code < 128 && blanks.find(static_cast<char>(code)) != std::string_view::npos;
}

// The bytes of the file that stand for one character of a scalar.
struct Spelling {
  std::size_t length = 1;
  bool blank = false;
};

Spelling escape_at(std::string_view rest) {
  const auto form = std::string_view("xuU").find(rest[1]);
  if (form == std::string_view::npos) {
    return {2, std::string_view("ntr \t\n").find(rest[1]) != std::string_view::npos};
  }
  const auto digits = rest.substr(2, std::size_t{2} << form);
  unsigned code = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), code, 16);
  return {2 + digits.size(), is_blank(code)};
}

Spelling spelling_at(std::string_view rest, char quote) {
  if (quote == '\'' && rest.starts_with("''")) return {2, false};
  if (quote == '"' && rest.size() > 1 && rest.front() == '\\') return escape_at(rest);
  const auto length = std::max<std::size_t>(1, character_offset(rest.substr(0, 4), 1));
  return {length, is_blank(static_cast<unsigned char>(rest.front()))};
}

std::size_t count_visible(std::string_view text) {
  const auto blank = std::ranges::count_if(text, [](unsigned char byte) { return is_blank(byte); });
  return count_characters(text) - static_cast<std::size_t>(blank);
}

}  // namespace

NodeStart find_start(std::string_view source, std::size_t mark) {
  NodeStart start{.content = std::min(mark, source.size())};
  while (start.content < source.size()) {
    const char first = source[start.content];
    if (first != '!' && first != '&' && first != '#') break;
    if (first == '!' && !start.tag) start.tag = start.content;
    const auto end = source.find_first_of(first == '#' ? "\n" : " \t\n,]}", start.content);
    start.content = std::min(source.find_first_not_of(blanks, end), source.size());
  }
  return start;
}

std::optional<std::size_t> find_closing_quote(std::string_view source, std::size_t opening) {
  const char quote = source[opening];
  for (auto offset = opening + 1; offset < source.size();) {
    const auto length = spelling_at(source.substr(offset), quote).length;
    if (source[offset] == quote && length == 1) return offset;
    offset += length;
  }
  return std::nullopt;
}

Locator::Locator(std::string_view source, const Node& scalar)
    : source_(source), text_(scalar.text), offset_(scalar.offset) {
  if (offset_ >= source.size() || text_.empty() || scalar.plain) return;
  opening_ = source[offset_];
  if (opening_ == '"' || opening_ == '\'') ++offset_;
  if (opening_ == '|' || opening_ == '>') offset_ = source.find('\n', offset_);
}

// Folding and indentation change only white space, so the nth visible character of the text is
// the nth one that was written.
std::size_t Locator::offset_of(std::size_t index) {
  index = std::clamp(index, index_, text_.size());
  auto to_pass = count_visible(text_.substr(index_, index - index_));
  index_ = index;
  const bool at_end = text_.find_first_not_of(blanks, index) == std::string_view::npos;
  while (offset_ < source_.size()) {
    const auto spelling = spelling_at(source_.substr(offset_), opening_);
    if (to_pass == 0 && (at_end || !spelling.blank)) return offset_;
    if (!spelling.blank) --to_pass;
    offset_ += spelling.length;
  }
  return source_.size();
}

}  // namespace rook::model::yaml
