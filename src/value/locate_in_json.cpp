#include <fmt/format.h>

#include <map>

#include "json_skimmer.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook {
namespace {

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
  const JsonSkimmer skimmer(file.text);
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

Diagnostic repeated_key(const SourceFile& file, std::string_view key, std::size_t first_offset,
                        std::size_t second_offset) {
  constexpr std::size_t longest_key = 80;
  return {file.position_at(second_offset),
          fmt::format("the key '{}' is given twice", shorten(key, longest_key)),
          fmt::format("it is also on line {}; rename or remove one",
                      file.position_at(first_offset).line)};
}

std::vector<Diagnostic> find_repeated_keys(const SourceFile& file) {
  constexpr std::size_t most_found = 10;
  const JsonSkimmer skimmer(file.text);
  std::vector<Diagnostic> found;
  std::vector<std::map<std::string, std::size_t>> open;  // The offsets of their keys.
  for (auto offset = skimmer.first_value(); offset < file.text.size() && found.size() < most_found;
       offset = skimmer.token_after(offset)) {
    if (skimmer.opens(offset)) {
      open.emplace_back();
    } else if (skimmer.closes(offset)) {
      open.pop_back();
    } else if (skimmer.is_key(offset)) {
      const auto [first, is_new] = open.back().try_emplace(skimmer.key_at(offset), offset);
      if (!is_new) found.push_back(repeated_key(file, first->first, first->second, offset));
    }
  }
  return found;
}

}  // namespace rook
