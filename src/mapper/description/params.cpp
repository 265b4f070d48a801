#include "description/params.h"

#include "description/numbers.h"
#include "rook/model/draft.h"

namespace rook::mapper {
namespace {

// A param may be called "state" or "action", which Names would not allow on its own.
const std::string prefix = "p_";

// An actor who signs up with the least money could do little.
Value fixed_value(const model::Param& param) {
  return param.is_numeric() && is_quantity(stems_of(param.name)) ? param.high : param.simplest();
}

}  // namespace

Params::Params(std::vector<model::Param>* list, std::string token)
    : list_(list), token_(std::move(token)) {
  if (list_ == nullptr) return;
  for (const auto& param : *list_)
    names_.claim(prefix + param.name);
}

std::string Params::add(model::Param param) {
  if (list_ == nullptr) return model::literal_expression(fixed_value(param));
  const auto wanted = snake_case(param.name).empty() ? "value" : param.name;
  param.name = names_.claim(prefix + wanted).substr(prefix.size());
  return model::member_expression("params", list_->emplace_back(std::move(param)).name);
}

Value Params::add_value(model::Param param) {
  return list_ == nullptr ? literal_value(fixed_value(param)) : template_of(add(std::move(param)));
}

model::Param integer_param(std::string name, Number low, Number high, std::vector<Value> edges) {
  return {.name = std::move(name),
          .low = std::move(low),
          .high = std::move(high),
          .edges = std::move(edges)};
}

Value literal_value(const Value& value) {
  if (value.is_text()) return model::literal_template(value.as_text());
  if (!value.is_list() && !value.is_map()) return value;
  return template_of(model::literal_expression(value));
}

}  // namespace rook::mapper
