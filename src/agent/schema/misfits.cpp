#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

constexpr std::size_t max_misfits = 50;

std::string_view type_of(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null:
      return "null";
    case Value::Kind::boolean:
      return "boolean";
    case Value::Kind::number:
      return value.as_number().is_integer() ? "integer" : "number";
    case Value::Kind::text:
      return "string";
    case Value::Kind::list:
      return "array";
    case Value::Kind::map:
      break;
  }
  return "object";
}

bool has_allowed_type(const Value& value, const Value& schema) {
  return schema.find("type") == nullptr || allows_type(schema, type_of(value)) ||
         (value.is_number() && allows_type(schema, "number"));
}

class Validator {
 public:
  explicit Validator(Value root) : root_(std::move(root)) {}

  void check(const Value& value, const Value& part, const std::string& place) {
    const Value schema = resolve(part, root_);
    if (schema == Value(false)) return note(place, "is not allowed");
    if (!has_allowed_type(value, schema)) {
      return note(place, fmt::format("must have the type {}, not {}",
                                     to_plain_text(field(schema, "type")), type_of(value)));
    }
    check_choices(value, schema, place);
    check_alternatives(value, schema, place);
    for (const Value& member : list_in(schema, "allOf"))
      check(value, member, place);
    if (value.is_number()) check_bounds(value.as_number(), schema, "minimum", "maximum", place);
    if (value.is_text()) check_text(value.as_text(), schema, place);
    if (value.is_list()) check_list(value.as_list(), schema, place);
    if (value.is_map()) check_map(value, schema, place);
  }

  const std::vector<std::string>& found() const { return found_; }

 private:
  void note(const std::string& place, const std::string& problem) {
    if (found_.size() < max_misfits) found_.push_back(place + " " + problem);
  }

  void check_choices(const Value& value, const Value& schema, const std::string& place) {
    if (const Value* only = schema.find("const"); only != nullptr && *only != value) {
      note(place, "must be " + to_spaced_json(*only));
    }
    const Value::List choices = list_in(schema, "enum");
    if (!choices.empty() && std::ranges::count(choices, value) == 0) {
      note(place, "must be one of " + to_spaced_json(choices));
    }
  }

  // Reports the misfits of the nearest alternative, which say more than "fits none".
  void check_alternatives(const Value& value, const Value& schema, const std::string& place) {
    std::optional<std::vector<std::string>> nearest;
    for (const Value& alternative : alternatives(schema)) {
      Validator trial(root_);
      trial.check(value, alternative, place);
      if (!nearest || trial.found_.size() < nearest->size()) nearest = trial.found_;
    }
    if (nearest) found_.insert(found_.end(), nearest->begin(), nearest->end());
  }

  void check_bounds(const Number& number, const Value& schema, std::string_view low_keyword,
                    std::string_view high_keyword, const std::string& subject) {
    if (const Value low = field(schema, low_keyword); low.is_number() && number < low.as_number()) {
      note(subject, "must be at least " + to_json(low));
    }
    const Value high = field(schema, high_keyword);
    if (high.is_number() && number > high.as_number()) {
      note(subject, "must be at most " + to_json(high));
    }
  }

  void check_text(const std::string& text, const Value& schema, const std::string& place) {
    const auto length = static_cast<std::int64_t>(count_characters(text));
    check_bounds(length, schema, "minLength", "maxLength", "the length of " + place);
    const std::string pattern = text_in(schema, "pattern");
    if (!pattern.empty() && !RE2::PartialMatch(text, pattern)) note(place, "must match " + pattern);
  }

  void check_list(const Value::List& list, const Value& schema, const std::string& place) {
    const auto length = static_cast<std::int64_t>(list.size());
    check_bounds(length, schema, "minItems", "maxItems", "the length of " + place);
    for (std::size_t index = 0; index < list.size(); ++index) {
      check(list[index], field(schema, "items"), fmt::format("{}[{}]", place, index));
    }
  }

  void check_map(const Value& map, const Value& schema, const std::string& place) {
    for (const Value& name : list_in(schema, "required")) {
      if (map.find(name.as_text()) == nullptr) note(place + "." + name.as_text(), "is missing");
    }
    const Value properties = field(schema, "properties");
    for (const auto& [name, value] : map.as_map()) {
      const Value* property = properties.find(name);
      check(value, property != nullptr ? *property : field(schema, "additionalProperties"),
            place + "." + shorten(name, 60));
    }
  }

  Value root_;
  std::vector<std::string> found_;
};

}  // namespace

std::vector<std::string> misfits(const Value& value, const Value& schema) {
  Validator validator(schema);
  validator.check(value, schema, "answer");
  return validator.found();
}

}  // namespace rook::agent
