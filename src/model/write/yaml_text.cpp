#include "write/yaml_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "rook/support/text.h"
#include "rook/value/json.h"
#include "sections/naming.h"
#include "yaml/scalar.h"
#include "yaml/syntax_error.h"

namespace rook::model::write {
namespace {

constexpr std::size_t line_width = 100;

// YAML 1.1 reads these as booleans, line breaks or a merge, and other tools may read this file.
constexpr auto old_words =
    std::to_array<std::string_view>({"y", "n", "yes", "no", "on", "off", "<<", "="});
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> invisible{{
    {"\x7f", "\\x7f"},
    {"\u0085", "\\u0085"},
    {"\u2028", "\\u2028"},
    {"\u2029", "\\u2029"},
    {"\ufeff", "\\ufeff"},
}};

bool has_invisible(const std::string& text) {
  const auto occurs = [&](const auto& pair) { return text.find(pair.first) != std::string::npos; };
  return has_control_character(text) || std::ranges::any_of(invisible, occurs);
}

bool can_be_plain(const std::string& text, bool in_brackets) {
  if (yaml::kind_of_plain(text) != yaml::Node::Kind::text || has_invisible(text)) return false;
  if (std::ranges::count(old_words, lower_ascii(text)) > 0) return false;
  if (yaml::find_pasted_mark(text, 0)) return false;
  const auto first = static_cast<unsigned char>(text.front());
  if (std::isalpha(first) == 0 &&
      std::string_view("/._($").find(text.front()) == std::string::npos) {
    return false;
  }
  if (text.back() == ' ' || text.back() == ':' || text.starts_with("...")) return false;
  if (text.find(": ") != std::string::npos || text.find(" #") != std::string::npos) return false;
  return !in_brackets || text.find_first_of(",[]{}?:") == std::string::npos;
}

std::string quoted(const std::string& text) {
  const bool has_double = text.find_first_of("\"\\") != std::string::npos;
  if (has_double && text.find('\'') == std::string::npos && !has_invisible(text)) {
    return "'" + text + "'";
  }
  std::string escaped = to_json(Value(text));
  for (const auto& [character, escape] : invisible) {
    for (auto at = escaped.find(character); at != std::string::npos;
         at = escaped.find(character, at)) {
      escaped.replace(at, character.size(), escape);
    }
  }
  return escaped;
}

std::string scalar(const Value& value, bool in_brackets) {
  if (!value.is_text()) return to_json(value);
  const std::string text = to_valid_utf8(value.as_text());
  return can_be_plain(text, in_brackets) ? text : quoted(text);
}

bool has_parts(const Value& value) {
  return (value.is_map() && !value.as_map().empty()) ||
         (value.is_list() && !value.as_list().empty());
}

// What follows `start`, which is a key with its colon or a list's dash, if one line is enough.
std::optional<std::string> on_one_line(const std::string& start, const Value& value) {
  if (!has_parts(value)) return fmt::format("{} {}\n", start, scalar(value, false));
  const std::string line = fmt::format("{} {}", start, flow(value));
  return count_characters(line) <= line_width ? std::optional(line + "\n") : std::nullopt;
}

std::string items(const Value& list, std::size_t indent) {
  const std::string dash = std::string(indent, ' ') + "-";
  std::string lines;
  for (const Value& value : list.as_list()) {
    if (const auto line = on_one_line(dash, value)) {
      lines += *line;
    } else {
      lines += value.is_map() ? item(value, indent) : dash + "\n" + items(value, indent + 2);
    }
  }
  return lines;
}

}  // namespace

std::string flow(const Value& value) {
  std::vector<std::string> parts;
  if (value.is_list()) {
    std::ranges::transform(value.as_list(), std::back_inserter(parts), flow);
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (!value.is_map()) return scalar(value, true);
  for (const auto& [key, member] : value.as_map()) {
    parts.push_back(fmt::format("{}: {}", scalar(key, true), flow(member)));
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string entry(const std::string& key, const Value& value, std::size_t indent) {
  const std::string start = heading(key, indent);
  if (auto line = on_one_line(start.substr(0, start.size() - 1), value)) return *line;
  return start + (value.is_map() ? entries(value, indent + 2) : items(value, indent + 2));
}

std::string entries(const Value& map, std::size_t indent) {
  std::string lines;
  for (const auto& [key, value] : map.as_map()) {
    lines += entry(key, value, indent);
  }
  return lines;
}

std::string item(const Value& map, std::size_t indent) {
  return entries(map, indent + 2).replace(indent, 1, "-");
}

std::string heading(const std::string& key, std::size_t indent) {
  return fmt::format("{:{}}{}:\n", "", indent, scalar(key, false));
}

std::string comment(std::string_view text, std::size_t indent) {
  std::string safe = printable(to_valid_utf8(std::string(text)));
  for (const auto& [character, escape] : invisible) {
    for (auto at = safe.find(character); at != std::string::npos; at = safe.find(character, at)) {
      safe.replace(at, character.size(), " ");
    }
  }
  const std::size_t room = line_width - indent - 2;
  std::string lines;
  std::istringstream paragraphs(safe);
  for (std::string rest; std::getline(paragraphs, rest);) {
    do {
      const auto cut = rest.size() <= room ? std::string::npos : rest.rfind(' ', room);
      const std::string line = rest.substr(0, cut);
      lines += fmt::format("{:{}}#{}{}\n", "", indent, line.empty() ? "" : " ", line);
      rest = cut == std::string::npos ? "" : rest.substr(cut + 1);
    } while (!rest.empty());
  }
  return lines;
}

}  // namespace rook::model::write
