#include "infer/patterns/phrasing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rook/model/draft.h"

namespace rook::lawmaker::infer {
namespace {

std::string accepted_step(const std::vector<std::string>& actions) {
  return is_one_of("h.action", {actions.begin(), actions.end()}) + " && h.response.ok";
}

}  // namespace

std::string conjunction(const std::vector<std::string>& terms) {
  std::vector<std::string> kept;
  for (const std::string& term : terms) {
    if (!term.empty() && std::ranges::count(kept, term) == 0) kept.push_back(term);
  }
  return fmt::to_string(fmt::join(kept, " && "));
}

std::string is_one_of(const std::string& expression, const std::vector<Value>& values) {
  std::vector<std::string> literals;
  for (const Value& value : values) {
    literals.push_back(model::literal_expression(value));
  }
  if (values.size() != 1) return fmt::format("{} in [{}]", expression, fmt::join(literals, ", "));
  if (values[0].is_bool()) return (values[0].as_bool() ? "" : "!") + expression;
  return fmt::format("{} == {}", expression, literals[0]);
}

std::string accepted_steps(const std::vector<std::string>& actions,
                           const std::vector<std::string>& conditions) {
  return fmt::format("history.filter(h, {})",
                     conjunction({accepted_step(actions), conjunction(conditions)}));
}

std::string none_accepted(const std::vector<std::string>& actions) {
  return actions.empty() ? "" : fmt::format("!history.exists(h, {})", accepted_step(actions));
}

std::string step_names(const std::string& name, const std::string& entity) {
  return fmt::format("h.refs.{} == {}._name", name, entity);
}

std::string none_moved(const Shape& shape, const Field& field, bool upwards) {
  return fmt::format(
      "before.all.{0}.all(was, all.{0}.filter(each, each._name == was._name).all(now, {1} {2} "
      "{3}))",
      shape.type, field.of("now"), upwards ? "<=" : ">=", field.of("was"));
}

std::string is_foreign(const std::string& entity) {
  return fmt::format("{}._owner != actor._name", entity);
}

}  // namespace rook::lawmaker::infer
