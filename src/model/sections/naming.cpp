#include "sections/naming.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "names/declared.h"
#include "rook/model/draft.h"
#include "rook/support/text.h"
#include "sections/values.h"

namespace rook::model {
namespace {

constexpr auto bound_names =
    std::to_array<std::string_view>({"env", "unique", "actor", "cookies", "params", "response",
                                     "before", "all", "state", "history", "action"});

bool hides_a_name(std::string_view name) {
  return expr::is_reserved(name) || std::ranges::count(bound_names, name) != 0;
}

}  // namespace

bool is_usable_name(std::string_view name) {
  return expr::is_identifier(name) && !hides_a_name(name) && name != "global";
}

void check_variable_name(Context& context, const Node& name, std::string_view what) {
  const auto& text = name.text;
  if (hides_a_name(text)) {
    context.report(name, fmt::format("the {} '{}' hides a name of the language", what, text),
                   fmt::format("choose another, such as '{}_item'", text));
    context.lose_declarations();
  } else if (!expr::is_identifier(text)) {
    context.report(name, fmt::format("the {} '{}' is no identifier", what, text),
                   "use letters, digits and underscores, and start with a letter");
    context.lose_declarations();
  }
}

void check_type_name(Context& context, const Node& name, std::string_view what) {
  check_variable_name(context, name, what);
  if (name.text == "global") {
    context.report(name, fmt::format("a {} cannot be called 'global'", what),
                   "that word is a rule's scope; choose another");
  }
}

void check_label(Context& context, const Node& name, std::string_view what) {
  if (name.text.empty() || has_control_character(name.text)) {
    context.report(name, fmt::format("the {} must be one line of text", what),
                   "use letters, digits, dashes and underscores");
  }
}

std::optional<std::string> read_role_name(Context& context, const Node* node) {
  auto name = read_text(context, node);
  if (node != nullptr && !name) context.lose_declarations();
  if (name && context.model.find_role(*name) == nullptr) {
    const auto roles = names_of(context.model.roles);
    context.report_undeclared(*node, fmt::format("unknown role '{}'", *name),
                              roles.empty() ? "declare it under 'actors'" : suggest(*name, roles));
  }
  return name;
}

}  // namespace rook::model
