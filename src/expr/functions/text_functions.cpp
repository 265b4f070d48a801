#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <optional>

#include "compiled_regex.h"
#include "functions/function.h"
#include "rook/support/text.h"
#include "rook/value/json.h"
#include "show.h"

namespace rook::expr {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::size_t cost_of_piece = 4;
constexpr std::size_t cost_of_regex_instruction = 16;

// Unicode's White_Space characters.
constexpr auto spaces = std::to_array<std::string_view>(
    {" ",      "\t",     "\n",     "\v",     "\f",     "\r",     "\xC2\x85", "\u00A0", "\u1680",
     "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",   "\u2007", "\u2008",
     "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"});

// Unlike std::string::find, this takes linear time on any input.
std::size_t find(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found == nullptr ? npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

// A negative limit is no limit.
std::size_t limit_argument(const Call& call, std::size_t position) {
  const auto limit = call.integer_or(position, -1);
  return limit < 0 ? std::numeric_limits<std::size_t>::max() : static_cast<std::size_t>(limit);
}

// Compiles the pattern into `computed` unless the parser has done it.
const Regex* regex_argument(Call& call, std::optional<Regex>& computed) {
  const Regex* regex = call.literal_regex();
  if (regex == nullptr) {
    regex = &computed.emplace(call.text(1));
    if (!call.charge((regex->program_size() + call.text(1).size()) * cost_of_regex_instruction)) {
      return nullptr;
    }
    if (const auto problem = regex->problem()) {
      return call.needs(1, "a regular expression", *problem);
    }
  }
  const auto worst_work = call.text(0).size() * regex->program_size();
  return call.charge_bytes(worst_work / cost_of_regex_instruction) ? regex : nullptr;
}

const Value* to_text(Call& call) {
  return call.give(to_plain_text(call.value(0)));
}

const Value* contains(Call& call) {
  return call.give(find(call.text(0), call.text(1)) != npos);
}

const Value* starts_with(Call& call) {
  return call.give(call.text(0).starts_with(call.text(1)));
}

const Value* ends_with(Call& call) {
  return call.give(call.text(0).ends_with(call.text(1)));
}

const Value* matches(Call& call) {
  std::optional<Regex> computed;
  const Regex* regex = regex_argument(call, computed);
  return regex == nullptr ? nullptr : call.give(regex->occurs_in(call.text(0)));
}

const Value* extract(Call& call) {
  std::optional<Regex> computed;
  const Regex* regex = regex_argument(call, computed);
  if (regex == nullptr) return nullptr;
  const auto groups = regex->search(call.text(0), 1);
  if (groups.empty() || !groups.back()) return call.give({});
  return call.give(std::string(*groups.back()));
}

const Value* lower(Call& call) {
  return call.give(lower_ascii(call.text(0)));
}

const Value* upper(Call& call) {
  return call.give(upper_ascii(call.text(0)));
}

const Value* trim(Call& call) {
  std::string_view text = call.text(0);
  for (auto size_before = npos; text.size() != size_before;) {
    size_before = text.size();
    for (const auto space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return call.give(std::string(text));
}

const Value* split(Call& call) {
  std::string_view rest = call.text(0);
  const std::string& separator = call.text(1);
  const auto limit = limit_argument(call, 2);
  Value::List pieces;
  if (limit == 0 || (rest.empty() && separator.empty())) return call.give(std::move(pieces));
  while (pieces.size() + 1 < limit) {
    const auto end = separator.empty() ? character_offset(rest, 1) : find(rest, separator);
    if (end >= rest.size()) break;
    if (!call.charge(cost_of_piece)) return nullptr;
    pieces.emplace_back(std::string(rest.substr(0, end)));
    rest.remove_prefix(end + separator.size());
  }
  pieces.emplace_back(std::string(rest));
  return call.give(std::move(pieces));
}

const Value* join(Call& call) {
  const std::string_view separator = call.has_argument(1) ? call.text(1) : std::string_view();
  std::string joined;
  for (const Value& item : call.list(0)) {
    if (!item.is_text()) {
      return call.fail_in(0, "needs text, but found " + show(item),
                          "for example: list.map(x, string(x)).join(', ')");
    }
    if (!call.charge_bytes(separator.size() + item.weight())) return nullptr;
    if (&item != call.list(0).data()) joined += separator;
    joined += item.as_text();
  }
  return call.give(std::move(joined));
}

const Value* replace(Call& call) {
  std::string_view rest = call.text(0);
  const std::string& old_part = call.text(1);
  const std::string& new_part = call.text(2);
  const auto limit = limit_argument(call, 3);
  std::string replaced;
  for (std::size_t count = 0; count < limit; ++count) {
    auto start = find(rest, old_part);
    // Empty text occurs before each character, and after the last.
    if (old_part.empty() && count > 0) start = rest.empty() ? npos : character_offset(rest, 1);
    if (start == npos) break;
    if (!call.charge(1) || !call.charge_bytes(new_part.size())) return nullptr;
    replaced.append(rest.substr(0, start)).append(new_part);
    rest.remove_prefix(start + old_part.size());
  }
  return call.give(std::move(replaced.append(rest)));
}

const Value* substring(Call& call) {
  const std::string& text = call.text(0);
  const auto length = static_cast<std::int64_t>(count_characters(text));
  const auto start = call.integer_or(1, 0);
  const auto end = call.integer_or(2, length);
  if (start < 0 || start > length)
    return call.needs(1, fmt::format("a start from 0 to {}", length));
  if (end < start || end > length) {
    return call.needs(2, fmt::format("an end from {} to {}", start, length));
  }
  const auto from = character_offset(text, static_cast<std::size_t>(start));
  const auto to = character_offset(text, static_cast<std::size_t>(end));
  return call.give(text.substr(from, to - from));
}

const Value* base64(Call& call) {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string encoded;
  unsigned bits = 0;
  int bit_count = 0;
  for (const char byte : call.text(0)) {
    bits = bits << 8U | static_cast<unsigned char>(byte);
    for (bit_count += 8; bit_count >= 6; bit_count -= 6) {
      encoded += alphabet[(bits >> (bit_count - 6)) % 64];
    }
  }
  if (bit_count > 0) encoded += alphabet[(bits << (6 - bit_count)) % 64];
  encoded.append((4 - encoded.size() % 4) % 4, '=');
  return call.give(std::move(encoded));
}

}  // namespace

std::vector<Function> text_functions() {
  using enum Parameter;
  return {
      {"string", "string(x)", to_text, {scalar}},
      {"contains", "text.contains(part)", contains, {text, text}},
      {"startsWith", "text.startsWith(prefix)", starts_with, {text, text}},
      {"endsWith", "text.endsWith(suffix)", ends_with, {text, text}},
      {"matches", "text.matches(regex)", matches, {text, pattern}},
      {"extract", "extract(text, regex)", extract, {text, pattern}},
      {"lowerAscii", "text.lowerAscii()", lower, {text}},
      {"upperAscii", "text.upperAscii()", upper, {text}},
      {"trim", "text.trim()", trim, {text}},
      {"split", "text.split(separator)", split, {text, text, integer}, 1},
      {"join", "list.join(separator)", join, {list, text}, 1},
      {"replace", "text.replace(old, new)", replace, {text, text, text, integer}, 1},
      {"substring", "text.substring(start, end)", substring, {text, integer, integer}, 1},
      {"base64", "base64(text)", base64, {text}},
  };
}

}  // namespace rook::expr
