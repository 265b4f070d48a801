#include <fmt/format.h>

#include "sections/collections.h"
#include "sections/naming.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

constexpr int default_places = 2;
constexpr int max_places = 30;
constexpr int max_text_length = 1'000'000;

std::vector<Value> read_values(Context& context, const Node* node) {
  std::vector<Value> values;
  for (const auto* item : items_of(context, node))
    values.push_back(read_value(context, *item));
  return values;
}

std::optional<Number> read_bound(Context& context, const Node& node, Param::Kind kind) {
  if (kind != Param::Kind::text) return read_number(context, &node);
  const auto length = read_int(context, &node, 0, max_text_length);
  return length ? std::optional(Number(*length)) : std::nullopt;
}

void round_inward(Context& context, const Node& node, Param& param) {
  const auto unit = param.unit();
  try {
    param.low = (param.low / unit).ceil() * unit;
    param.high = (param.high / unit).floor() * unit;
  } catch (const Error& error) {
    context.report(node, error.what(), "use a smaller range");
    return;
  }
  if (param.low > param.high) {
    context.report(node, fmt::format("this range holds no multiple of {}", unit.to_string()),
                   "widen it, or use 'decimal' with more 'places'");
  }
}

void read_range(Context& context, const Node& node, Param& param) {
  if (node.items.size() != 2) {
    context.report(node, "a range is a list of two numbers", "for example: [1, 10]");
    return;
  }
  const auto low = read_bound(context, *node.items[0], param.kind);
  const auto high = read_bound(context, *node.items[1], param.kind);
  if (!low || !high) return;
  if (*low > *high) {
    context.report(node, "this range is backwards",
                   fmt::format("write [{}, {}]", high->to_string(), low->to_string()));
    return;
  }
  param.low = *low;
  param.high = *high;
  round_inward(context, node, param);
}

void read_choices(Context& context, const Node& node, Param& param) {
  param.choices = read_values(context, &node);
  if (node.is_list() && param.choices.empty()) {
    context.report(node, "there is nothing to choose from", "list at least one value");
  }
}

}  // namespace

Param read_param(Context& context, const Entry& entry) {
  check_label(context, *entry.key, "name of a param");
  const Fields fields(context, *entry.value, *entry.key,
                      {"int", "decimal", "text", "choice", "places", "edges"});
  Param param{.name = entry.name(), .edges = read_values(context, fields.find("edges"))};
  const auto kind = fields.at_most_one({"int", "decimal", "text", "choice"});
  if (kind.empty()) {
    if (fields.valid()) {
      context.report(*entry.key, fmt::format("the param '{}' has no values", param.name),
                     "give it one of: int, decimal, text, choice");
    }
    return param;
  }

  const auto* places = fields.find("places");
  if (kind == "decimal") {
    param.kind = Param::Kind::decimal;
    param.places = read_int(context, places, 0, max_places).value_or(default_places);
  } else if (places != nullptr) {
    context.report(*fields.entry("places")->key, "'places' goes only with 'decimal'", "remove it");
  }
  if (kind == "text") param.kind = Param::Kind::text;
  if (kind == "choice") {
    param.kind = Param::Kind::choice;
    read_choices(context, *fields.find(kind), param);
  } else {
    read_range(context, *fields.find(kind), param);
  }
  return param;
}

}  // namespace rook::model
