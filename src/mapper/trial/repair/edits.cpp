#include "trial/repair/edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "description/labels.h"
#include "description/texts.h"
#include "description/values.h"
#include "rook/survey/pattern.h"
#include "rook/value/json.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using model::Param;
using openapi::Schema;
using survey::Pattern;
using Type = Schema::Type;

constexpr int longest_text = 2000;
const std::string token = "unique.step";

std::string text_in(const DraftAction& action, const Field& field) {
  return to_plain_text(value_of(action.request, field).value_or(""));
}

// With the value that a description would have given it, had it had this schema.
Edited with_schema(DraftAction action, const Field& field, const Schema& schema) {
  action = *with_constant(std::move(action), field, "");
  Params params(&action.params);
  const Value value = ValueMaker(params).make(field.name(), schema);
  return with_constant(std::move(action), field, value);
}

// It keeps the range that the field has.
Edited with_number(DraftAction action, const Field& field, const std::string& shape) {
  if (const Param* param = param_behind(action, field); param == nullptr || !param->is_numeric()) {
    action = *with_schema(std::move(action), field, {.type = Type::integer});
  }
  Param* param = param_behind(action, field);
  if (param == nullptr || !param->is_numeric()) return action;
  param->kind = shape == "integer" ? Param::Kind::integer : Param::Kind::decimal;
  param->places = shape == "integer" ? 0 : 2;
  param->low = param->low.ceil();
  param->high = std::max(param->low, param->high.floor());
  const std::string amount = model::member_expression("params", param->name);
  return with_constant(action, field,
                       template_of(shape == "money" ? "fixed(" + amount + ", 2)" : amount));
}

Edited with_moment(DraftAction action, const Field& field, int days) {
  const bool is_date = text_in(action, field).find("date(") != std::string::npos;
  const std::string moment =
      is_date ? fmt::format("date({})", days) : fmt::format("datetime({})", days * 24 + 12);
  return with_constant(std::move(action), field, template_of(moment));
}

Edited with_numeral(DraftAction action, const Field& field) {
  static const Pattern whole_template(R"(^\{\{ ([^{}]+) \}\}$)");
  const Param* param = param_behind(action, field);
  const auto inner = whole_template.first(text_in(action, field));
  if (!inner || (param != nullptr && !param->is_numeric())) return std::nullopt;
  return with_constant(action, field, template_of("string(" + *inner + ")"));
}

Edited with_length(DraftAction action, const Field& field, const Complaint& bounds) {
  const auto whole = [](const std::optional<Number>& bound, int otherwise) {
    const std::int64_t length = bound ? bound->floor().to_int().value_or(1) : otherwise;
    return static_cast<int>(std::clamp<std::int64_t>(length, 1, longest_text));
  };
  const int step = bounds.excludes_bound ? 1 : 0;
  const int low = whole(bounds.low, 1) + (bounds.low ? step : 0);
  const int high = std::max(low, whole(bounds.high, longest_text) - step);
  if (bounds.wanted == "digits") {
    return with_match(action, field, fmt::format("^[1-9]{{{}}}$", bounds.low ? low : high));
  }
  if (Param* param = param_behind(action, field); param && param->kind == Param::Kind::text) {
    param->low = std::clamp<Number>(param->low, low, high);
    param->high = std::clamp<Number>(param->high, param->low, high);
    return action;
  }
  const Schema schema{.type = Type::string, .min_length = low, .max_length = high};
  if (is_password(field.name())) return with_schema(action, field, schema);
  return with_constant(action, field, unique_text(schema, token));
}

Edited with_range(DraftAction action, const Field& field, const Complaint& bounds) {
  if (const Param* param = param_behind(action, field); param == nullptr || !param->is_numeric()) {
    action = *with_number(std::move(action), field, "integer");
  }
  if (param_behind(action, field) == nullptr) return std::nullopt;
  Param& param = *param_behind(action, field);
  const Number unit = param.unit();
  const Number step = bounds.excludes_bound ? unit : 0;
  const Number width = param.high - param.low;
  if (bounds.low) param.low = std::max(param.low, (*bounds.low / unit).ceil() * unit + step);
  if (param.low > param.high) param.high = param.low + std::max(width, param.low.abs());
  // An upper limit is often the state's, such as a balance. It is believed only where it excludes
  // the whole range, or comes with a lower one that the range had wrong.
  const bool is_too_high = bounds.high && *bounds.high - step < modest_value(param).as_number();
  if (is_too_high || (bounds.low && bounds.high && *bounds.high > *bounds.low)) {
    param.high = (*bounds.high / unit).floor() * unit - step;
  }
  if (param.low > param.high) param.low = bounds.low.value_or(std::min(param.high, Number(1)));
  if (param.low > param.high || (is_too_high && param.high.sign() == 0)) return std::nullopt;
  std::erase_if(param.edges, [&](const Value& edge) { return param.in_range(edge); });
  return action;
}

}  // namespace

Edited with_constant(DraftAction action, const Field& field, const std::optional<Value>& value) {
  set_value(action.request, field, value);
  drop_unused_params(action);
  return action;
}

Edited with_shape(const DraftAction& action, const Field& field, const std::string& shape) {
  static const std::map<std::string, std::string> patterns{
      {"token", ""},
      {"code", "^[A-Z0-9]{8}$"},
      {"letters", "^[a-j]{12}$"},
      {"phone", R"(^\+1202[0-9]{7}$)"},
  };
  static const std::map<std::string, int> days{{"past", -2}, {"future", 2}, {"later", 30}};
  if (patterns.contains(shape)) {
    return with_constant(action, field, unique_text({.pattern = patterns.at(shape)}, token));
  }
  if (days.contains(shape)) return with_moment(action, field, days.at(shape));
  if (is_among(shape, "integer number money")) return with_number(action, field, shape);
  if (shape == "numeral") return with_numeral(action, field);
  if (shape == "usual") return with_schema(action, field, {});
  if (shape == "boolean") return with_schema(action, field, {.type = Type::boolean});
  if (shape == "object") return with_constant(action, field, Value::Map{});
  if (shape == "array") {
    const Value item = value_of(action.request, field).value_or(template_of(token));
    return with_constant(action, field, Value::List{item.is_list() ? Value::Map{} : item});
  }
  return with_schema(action, field, {.type = Type::string, .format = shape});
}

Edited with_choices(DraftAction action, const Field& field, std::vector<Value> choices) {
  std::erase_if(choices, [](const Value& choice) { return choice.is_list() || choice.is_map(); });
  if (choices.empty()) return std::nullopt;
  return with_schema(std::move(action), field, {.choices = std::move(choices)});
}

Edited with_match(DraftAction action, const Field& field, const std::string& pattern) {
  return with_schema(std::move(action), field, {.type = Type::string, .pattern = pattern});
}

Edited with_bounds(DraftAction action, const Field& field, const Complaint& bounds) {
  const Param* param = param_behind(action, field);
  const auto value = value_of(action.request, field);
  if (value && value->is_list()) {
    return value->as_list().empty() ? with_shape(action, field, "array") : std::nullopt;
  }
  const bool is_number = param != nullptr ? param->is_numeric() : value && value->is_number();
  const bool is_length = !bounds.wanted.empty() && !is_number;
  return is_length ? with_length(action, field, bounds) : with_range(action, field, bounds);
}

Edited with_unique_value(DraftAction action, const Field& field) {
  const auto value = value_of(action.request, field);
  const Param* param = param_behind(action, field);
  const std::string earlier = text_in(action, field);
  if (!value || (param == nullptr && earlier.find("{{") != std::string::npos)) return std::nullopt;
  if (value->is_number() || (param != nullptr && param->is_numeric())) {
    const std::string digits = expression_of(unique_text({.pattern = "^[1-9]{9}$"}, token));
    return with_constant(action, field, template_of("int(" + digits + ")"));
  }
  if (!value->is_text() || (param != nullptr && param->kind == Param::Kind::choice)) return {};
  if (earlier.find('@') != std::string::npos) return with_shape(action, field, "email");
  if (earlier.starts_with("http"))
    return with_constant(action, field, earlier + template_of(token));
  Schema schema;
  if (param != nullptr) {
    schema.min_length = static_cast<int>(*param->low.to_int());
    schema.max_length = static_cast<int>(*param->high.to_int());
  }
  return with_constant(action, field, unique_text(schema, token));
}

Edited with_reference(DraftAction action, const Field& field, const std::string& type,
                      const std::string& member) {
  Names names;
  for (const model::DraftRequirement& requirement : action.requirements) {
    names.claim(requirement.name);
  }
  const std::string name = names.claim(names.is_taken(type) ? "other_" + type : type);
  action.requirements.push_back({.name = name, .type = type});
  // It was to be sent seldom, for want of this value.
  if (action.comment == lacking_value(field.name())) {
    action.comment.clear();
    action.weight = 1;
  }
  return with_constant(action, field, template_of(model::member_expression(name, member)));
}

}  // namespace rook::mapper::trial
