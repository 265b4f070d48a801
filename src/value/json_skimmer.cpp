#include "json_skimmer.h"

#include <algorithm>

#include "rook/value/json.h"

namespace rook {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";

}  // namespace

std::size_t JsonSkimmer::first_value() const {
  constexpr std::string_view dashes = "---";
  const std::size_t start = text_.starts_with(dashes) ? dashes.size() : 0;
  return std::min(text_.find_first_not_of(json_blanks, start), text_.size());
}

std::size_t JsonSkimmer::nth_token(std::size_t count) const {
  auto offset = first_value();
  while (offset < text_.size() && (closes(offset) || count-- > 0))
    offset = token_after(offset);
  return offset;
}

std::optional<std::size_t> JsonSkimmer::member(std::size_t start, const std::string& name) const {
  if (!opens(start)) return std::nullopt;
  const bool is_map = at(start) == '{';
  auto offset = token_after(start);
  for (std::size_t index = 0; !closes(offset); ++index) {
    const std::string key = is_map ? key_at(offset) : std::to_string(index);
    if (is_map) offset = token_after(offset);
    if (key == name) return offset;
    offset = token_after_value(offset);
  }
  return std::nullopt;
}

bool JsonSkimmer::is_key(std::size_t offset) const {
  return at(offset) == '"' && at(text_.find_first_not_of(json_blanks, end_of_token(offset))) == ':';
}

std::string JsonSkimmer::key_at(std::size_t offset) const {
  const auto quoted = text_.substr(offset, end_of_token(offset) - offset);
  if (quoted.find('\\') == std::string_view::npos) {
    return std::string(quoted.substr(1, quoted.size() - 2));
  }
  return to_plain_text(try_parse_json(quoted).value_or(Value()));
}

std::size_t JsonSkimmer::next_token(std::size_t offset) const {
  return std::min(text_.find_first_not_of(" \t\r\n,:", offset), text_.size());
}

std::size_t JsonSkimmer::end_of_token(std::size_t offset) const {
  if (opens(offset) || closes(offset)) return offset + 1;
  if (at(offset) != '"') return std::min(text_.find_first_of(" \t\r\n,]}", offset), text_.size());
  for (++offset; offset < text_.size() && text_[offset] != '"'; ++offset) {
    if (text_[offset] == '\\') ++offset;
  }
  return offset + 1;
}

std::size_t JsonSkimmer::token_after_value(std::size_t offset) const {
  int depth = 0;
  do {
    if (opens(offset)) ++depth;
    if (closes(offset)) --depth;
    offset = token_after(offset);
  } while (depth > 0);
  return offset;
}

}  // namespace rook
