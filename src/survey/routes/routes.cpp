#include "routes/routes.h"

#include <algorithm>

#include "reading/words.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook::survey {

Excerpt RouteReading::handler(Span argument, Span otherwise) const {
  static const Pattern is_inline(R"(=>|\b(function|func|lambda)\b)");
  static const Pattern name(R"([A-Za-z_$][\w$.]*)");
  static const Pattern adapter(R"(\.(bind|as_view)$)");
  if (is_inline.occurs_in(code.shape(argument))) return {&code, otherwise};
  // In `authenticated(orders.create)` the handler comes last.
  auto names = name.find_all(code.shape(argument));
  std::ranges::reverse(names);
  for (const auto& match : names) {
    const auto found = codebase.find_definition(code, adapter.replace_all(match[0], ""));
    if (found) return *found;
  }
  return {&code, otherwise};
}

bool is_method(const std::string& name) {
  return is_one_of(upper_ascii(name), {"GET", "POST", "PUT", "PATCH", "DELETE"});
}

std::vector<std::string> methods_in(std::string_view text, std::vector<std::string> otherwise) {
  static const Pattern method(
      R"((?:["']|Method\.?|require_)((?i:get|post|put|patch|delete))(?:["']|\b))");
  std::vector<std::string> methods;
  for (const auto& match : method.find_all(text)) {
    const bool is_quoted = match[0].starts_with('"') || match[0].starts_with('\'');
    if (!is_quoted || match[0].back() == match[0].front()) add_once(methods, upper_ascii(match[1]));
  }
  return methods.empty() ? std::move(otherwise) : methods;
}

std::vector<std::pair<std::string, Excerpt>> members_of(const Excerpt& python_class) {
  static const Pattern member(R"((?m)^[ \t]+(?:async )?def (\w+))");
  const auto& [code, span] = python_class;
  std::vector<std::pair<std::string, Excerpt>> members;
  for (const auto& match : member.find_all(code->shape(span))) {
    members.emplace_back(match[1], Excerpt{code, code->block_from(span.begin + match.end)});
  }
  return members;
}

std::vector<Route> find_routes(const Codebase& codebase) {
  RouteTable table;
  for (const auto& code : codebase.files()) {
    throw_if_interrupted();
    const RouteReading reading{codebase, code, table};
    const auto known = table.size();
    switch (code.language()) {
      case Language::python:
        read_decorated_routes(reading);
        read_django_routes(reading);
        break;
      case Language::javascript:
        read_node_routes(reading);
        read_controller_routes(reading);
        break;
      case Language::go:
        read_go_routes(reading);
        break;
      case Language::java:
        read_controller_routes(reading);
        break;
      case Language::other:
        break;
    }
    if (table.size() == known) read_hand_rolled_routes(reading);
  }
  return table.resolve();
}

}  // namespace rook::survey
