#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rook/model/draft.h"
#include "rook/support/text.h"
#include "rook/value/json.h"
#include "sections/naming.h"

namespace rook::model {

std::string literal_template(const std::string& text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size();) {
    // A brace at the end would join a template that follows.
    const auto braces = std::min(text.find_first_not_of('{', at), text.size()) - at;
    if (braces > 1 || (braces == 1 && at + 1 == text.size())) {
      escaped += "{{ '" + text.substr(at, braces) + "' }}";
      at += braces;
    } else {
      escaped += text[at++];
    }
  }
  return escaped;
}

std::string literal_expression(const Value& value) {
  if (value.is_list()) {
    std::vector<std::string> items;
    for (const Value& item : value.as_list()) {
      items.push_back(literal_expression(item));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  const bool is_simple = value.is_text() && !has_control_character(value.as_text()) &&
                         value.as_text().find_first_of("'\\") == std::string::npos;
  return is_simple ? "'" + value.as_text() + "'" : to_spaced_json(value);
}

std::string member_expression(const std::string& base, const std::string& name) {
  if (expr::is_identifier(name) && !expr::is_reserved(name)) return base + "." + name;
  return fmt::format("{}[{}]", base, literal_expression(name));
}

}  // namespace rook::model
