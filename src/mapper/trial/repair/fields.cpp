#include "trial/repair/fields.h"

#include <algorithm>
#include <span>

#include "rook/survey/pattern.h"
#include "rook/value/json.h"

namespace rook::mapper::trial {
namespace {

using survey::Pattern;
using Change = std::function<Value(const std::string&)>;
using Place = Field::Place;
using Steps = std::span<const std::string>;

std::optional<std::size_t> as_index(const std::string& part) {
  const bool is_digit = part.size() == 1 && part[0] >= '0' && part[0] <= '9';
  return is_digit ? std::optional<std::size_t>(part[0] - '0') : std::nullopt;
}

void add_leaves(const Value& value, const Field& at, std::vector<Field>& fields) {
  const auto descend = [&](const std::string& part, const Value& member) {
    Field deeper = at;
    deeper.path.push_back(part);
    add_leaves(member, deeper, fields);
  };
  if (value.is_map() && !value.as_map().empty()) {
    for (const auto& [name, member] : value.as_map()) {
      descend(name, member);
    }
  } else if (value.is_list() && !value.as_list().empty()) {
    descend("0", value.as_list().front());
  } else if (!at.path.empty()) {
    fields.push_back(at);
  }
}

std::optional<Value> with_value(const Value& whole, Steps steps,
                                const std::optional<Value>& value) {
  if (steps.empty()) return value;
  if (const auto index = as_index(steps[0]); index && !whole.is_map()) {
    Value::List items = whole.is_list() ? whole.as_list() : Value::List{};
    items.resize(std::max(items.size(), *index + 1));
    if (const auto item = with_value(items[*index], steps.subspan(1), value)) {
      items[*index] = *item;
    } else {
      items.erase(items.begin() + static_cast<std::ptrdiff_t>(*index));
    }
    return Value(std::move(items));
  }
  Value::Map members = whole.is_map() ? whole.as_map() : Value::Map{};
  const Value* earlier = whole.find(steps[0]);
  if (auto member = with_value(earlier != nullptr ? *earlier : Value(), steps.subspan(1), value)) {
    members.emplace_back(steps[0], std::move(*member));
  } else {
    std::erase_if(members, [&](const auto& pair) { return pair.first == steps[0]; });
  }
  return Value(std::move(members));
}

Value part_of(const model::DraftRequest& request, Place place) {
  if (place == Place::body) return body_of(request);
  if (place == Place::query) return request.query;
  return Value::Map(request.headers.begin(), request.headers.end());
}

Value changed(const Value& value, const Change& change) {
  if (value.is_text()) return change(value.as_text());
  if (value.is_list()) {
    Value::List items;
    for (const Value& item : value.as_list()) {
      items.push_back(changed(item, change));
    }
    return items;
  }
  if (!value.is_map()) return value;
  Value::Map members;
  for (const auto& [name, member] : value.as_map()) {
    members.emplace_back(name, changed(member, change));
  }
  return members;
}

std::vector<std::string> params_in(const std::string& text) {
  static const Pattern mention(R"(\bparams(?:\.(\w+)|\[\\?['"]([^'"\\]+)))");
  return mention.all(text);
}

}  // namespace

std::string Field::name() const {
  const auto named =
      std::find_if(path.rbegin(), path.rend(), [](const auto& part) { return !as_index(part); });
  return named != path.rend() ? *named : "item";
}

Value body_of(const model::DraftRequest& request) {
  if (!request.form.empty()) return request.form;
  if (!request.multipart.empty()) return request.multipart;
  return request.json.value_or(Value());
}

void set_body(model::DraftRequest& request, const Value& body) {
  if (!request.form.empty() && body.is_map()) {
    request.form = body.as_map();
  } else if (!request.multipart.empty() && body.is_map()) {
    request.multipart = body.as_map();
  } else {
    request.form.clear();
    request.multipart.clear();
    request.body.reset();
    request.json = body;
  }
}

std::vector<Field> fields_of(const model::DraftRequest& request) {
  std::vector<Field> fields;
  add_leaves(body_of(request), {Place::body}, fields);
  add_leaves(request.query, {Place::query}, fields);
  return fields;
}

std::optional<Value> value_of(const model::DraftRequest& request, const Field& field) {
  Value value = part_of(request, field.place);
  for (const std::string& part : field.path) {
    const Value* member = value.find(part);
    const auto index = as_index(part);
    if (index && value.is_list() && *index < value.as_list().size()) {
      member = &value.as_list()[*index];
    }
    if (member == nullptr) return std::nullopt;
    value = Value(*member);
  }
  return value;
}

void set_value(model::DraftRequest& request, const Field& field,
               const std::optional<Value>& value) {
  const Value part = with_value(part_of(request, field.place), field.path, value).value_or(Value());
  if (field.place == Place::body) {
    set_body(request, part);
  } else if (field.place == Place::query && part.is_map()) {
    request.query = part.as_map();
  } else if (part.is_map()) {
    request.headers.clear();
    for (const auto& [name, header] : part.as_map()) {
      request.headers.emplace_back(name, to_plain_text(header));
    }
  }
}

void change_templates(model::DraftRequest& request, const Change& change) {
  request.target = to_plain_text(change(request.target));
  request.query = Value::Map(changed(request.query, change).as_map());
  for (auto& header : request.headers) {
    header.second = to_plain_text(change(header.second));
  }
  if (const Value body = body_of(request); !body.is_null())
    set_body(request, changed(body, change));
  if (request.body) request.body = to_plain_text(change(*request.body));
}

std::string templates_of(model::DraftRequest request) {
  std::string all;
  change_templates(request, [&](const std::string& text) {
    all += text + '\n';
    return text;
  });
  return all;
}

model::Param* param_behind(model::DraftAction& action, const Field& field) {
  const auto value = value_of(action.request, field);
  if (!value || !value->is_text()) return nullptr;
  const auto names = params_in(value->as_text());
  if (names.empty()) return nullptr;
  const auto param = std::ranges::find(action.params, names.front(), &model::Param::name);
  return param != action.params.end() ? &*param : nullptr;
}

void drop_unused_params(model::DraftAction& action) {
  std::string text = templates_of(action.request);
  for (const model::DraftCapture& capture : action.captures) {
    for (const auto& field : capture.fields) {
      text += field.second + '\n';
    }
  }
  const auto used = params_in(text);
  std::erase_if(action.params, [&](const model::Param& param) {
    return std::ranges::count(used, param.name) == 0;
  });
}

Value modest_value(const model::Param& param) {
  if (param.is_numeric()) return param.in_range(1) ? Value(1) : param.simplest();
  if (param.kind == model::Param::Kind::text && param.in_range("a")) return "a";
  return param.simplest();
}

}  // namespace rook::mapper::trial
