#include <fmt/format.h>

#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t indent_width = 2;
// Nothing heavier can fit in a line, so it need not be written out to see.
constexpr std::size_t max_weight_of_line = 64 * line_width;

struct Separators {
  std::string_view comma;
  std::string_view colon;
};

constexpr Separators tight{",", ":"};
constexpr Separators spaced{", ", ": "};

void write_character(std::string& out, char character) {
  constexpr std::string_view special = "\"\\\b\f\n\r\t";
  constexpr std::string_view letters = "\"\\bfnrt";
  if (static_cast<unsigned char>(character) >= ' ' && character != '"' && character != '\\') {
    out += character;
  } else if (const auto position = special.find(character); position != std::string_view::npos) {
    out += '\\';
    out += letters[position];
  } else {
    out += fmt::format("\\u{:04x}", static_cast<int>(character));
  }
}

void write_text(std::string& out, const std::string& text) {
  out += '"';
  for (const char character : text) {
    write_character(out, character);
  }
  out += '"';
}

void write_line(std::string& out, const Value& value, const Separators& separators) {
  std::string_view comma;
  switch (value.kind()) {
    case Value::Kind::null:
      out += "null";
      break;
    case Value::Kind::boolean:
      out += value.as_bool() ? "true" : "false";
      break;
    case Value::Kind::number:
      out += value.as_number().to_string();
      break;
    case Value::Kind::text:
      write_text(out, value.as_text());
      break;
    case Value::Kind::list:
      out += '[';
      for (const auto& item : value.as_list()) {
        out += std::exchange(comma, separators.comma);
        write_line(out, item, separators);
      }
      out += ']';
      break;
    case Value::Kind::map:
      out += '{';
      for (const auto& [key, member] : value.as_map()) {
        out += std::exchange(comma, separators.comma);
        write_text(out, key);
        out += separators.colon;
        write_line(out, member, separators);
      }
      out += '}';
      break;
  }
}

bool has_members(const Value& value) {
  return (value.is_list() && !value.as_list().empty()) ||
         (value.is_map() && !value.as_map().empty());
}

// Leaves room for a comma after the value.
bool fits_in_line(std::string_view out, const Value& value) {
  if (value.weight() > max_weight_of_line) return false;
  const auto line_so_far = out.substr(out.rfind('\n') + 1);  // Wraps to 0 on the first line.
  return count_characters(line_so_far) + count_characters(to_spaced_json(value)) < line_width;
}

void start_line(std::string& out, std::size_t depth) {
  out += '\n';
  out.append(depth * indent_width, ' ');
}

void write_indented(std::string& out, const Value& value, std::size_t depth) {
  if (!has_members(value) || fits_in_line(out, value)) {
    write_line(out, value, spaced);
    return;
  }
  std::string_view comma;
  out += value.is_list() ? '[' : '{';
  if (value.is_list()) {
    for (const auto& item : value.as_list()) {
      out += std::exchange(comma, ",");
      start_line(out, depth + 1);
      write_indented(out, item, depth + 1);
    }
  } else {
    for (const auto& [key, member] : value.as_map()) {
      out += std::exchange(comma, ",");
      start_line(out, depth + 1);
      write_text(out, key);
      out += spaced.colon;
      write_indented(out, member, depth + 1);
    }
  }
  start_line(out, depth);
  out += value.is_list() ? ']' : '}';
}

std::string to_line(const Value& value, const Separators& separators) {
  std::string out;
  write_line(out, value, separators);
  return to_valid_utf8(std::move(out));
}

}  // namespace

std::string to_json(const Value& value) {
  return to_line(value, tight);
}

std::string to_spaced_json(const Value& value) {
  return to_line(value, spaced);
}

std::string to_pretty_json(const Value& value) {
  std::string out;
  write_indented(out, value, 0);
  return to_valid_utf8(std::move(out));
}

std::string to_plain_text(const Value& value) {
  return value.is_text() ? value.as_text() : to_json(value);
}

}  // namespace rook
