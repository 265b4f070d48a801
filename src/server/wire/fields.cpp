#include "wire/fields.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::server {
namespace {

Refusal must_be(std::string_view name, std::string_view what) {
  return {400, fmt::format("'{}' must be {}", name, what)};
}

}  // namespace

Fields::Fields(Value object) : object_(std::move(object)) {
  if (!object_.is_map()) throw Refusal(400, "the body is not a JSON object");
}

Fields Fields::parse(std::string_view json) {
  try {
    return Fields(parse_json({"the body", std::string(json)}));
  } catch (const SourceError& error) {
    throw Refusal(400, "the body is not a JSON object: " +
                           to_valid_utf8(error.diagnostics().front().message));
  }
}

const Value* Fields::find(std::string_view name) const {
  const Value* field = object_.find(name);
  return field == nullptr || field->is_null() ? nullptr : field;
}

void Fields::refuse_all_but(const std::vector<std::string>& names) const {
  constexpr std::size_t longest_name = 60;
  for (const auto& [name, value] : object_.as_map()) {
    if (std::ranges::count(names, name) > 0) continue;
    const std::string shown = shorten(name, longest_name);
    throw Refusal(400, fmt::format("unknown field '{}'", shown), suggest(shown, names));
  }
}

std::string Fields::text(std::string_view name) const {
  auto text = optional_text(name);
  if (!text) throw Refusal(400, fmt::format("'{}' is missing", name));
  return std::move(*text);
}

std::optional<std::string> Fields::optional_text(std::string_view name) const {
  const Value* field = find(name);
  if (field == nullptr) return std::nullopt;
  if (!field->is_text()) throw must_be(name, "text");
  return field->as_text();
}

std::vector<std::string> Fields::texts(std::string_view name) const {
  const Value* field = find(name);
  if (field == nullptr) return {};
  if (!field->is_list() || !std::ranges::all_of(field->as_list(), &Value::is_text)) {
    throw must_be(name, "a list of texts");
  }
  std::vector<std::string> texts;
  for (const Value& item : field->as_list()) {
    texts.push_back(item.as_text());
  }
  return texts;
}

bool Fields::flag(std::string_view name) const {
  const Value* field = find(name);
  if (field != nullptr && !field->is_bool()) throw must_be(name, "true or false");
  return field != nullptr && field->as_bool();
}

std::optional<std::int64_t> Fields::integer(std::string_view name, std::int64_t low,
                                            std::int64_t high) const {
  const Value* field = find(name);
  if (field == nullptr) return std::nullopt;
  const auto number = field->is_number() ? field->as_number().to_int() : std::nullopt;
  if (!number || *number < low || *number > high) {
    throw must_be(name, fmt::format("a whole number from {} to {}", low, high));
  }
  return number;
}

std::optional<double> Fields::positive_number(std::string_view name, std::int64_t high) const {
  const Value* field = find(name);
  if (field == nullptr) return std::nullopt;
  if (!field->is_number() || field->as_number() <= 0 || field->as_number() > high) {
    throw must_be(name, fmt::format("a number above 0, and at most {}", high));
  }
  return field->as_number().to_double();
}

Fields Fields::object(std::string_view name) const {
  const Value* field = find(name);
  if (field != nullptr && !field->is_map()) throw must_be(name, "an object");
  return Fields(field != nullptr ? *field : Value::Map{});
}

Value seconds_value(double seconds) {
  return Number::parse(fmt::format("{:.3f}", seconds)).value_or(0);
}

Value problem_value(const Error& error) {
  return Value::Map{{"message", error.what()}, {"hint", error.hint()}};
}

}  // namespace rook::server
