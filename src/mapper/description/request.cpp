#include "description/request.h"

#include <algorithm>

#include "description/replies.h"
#include "description/texts.h"
#include "rook/value/json.h"

namespace rook::mapper {
namespace {

using model::DraftRequest;
using openapi::Parameter;
using openapi::Schema;

constexpr Vocabulary wire_headers =
    "accept content_type content_length host connection transfer_encoding cookie authorization";

bool is_literal(const std::string& name) {
  return !name.empty() && name.find('{') == std::string::npos;
}

// A query or form has no nesting: the members of an object stand beside the other names.
void add_flat(Value::Map& pairs, const std::string& name, const Value& value) {
  if (!value.is_map()) {
    if (is_literal(name)) pairs.emplace_back(name, value);
    return;
  }
  for (const auto& [key, member] : value.as_map())
    add_flat(pairs, key, member);
}

void add_header(DraftRequest& request, const Parameter& parameter, ValueMaker& values) {
  const auto name = snake_case(parameter.name);
  const auto is_same = [&](const auto& header) { return snake_case(header.first) == name; };
  if (!is_header_name(parameter.name) || is_among(name, wire_headers) ||
      std::ranges::any_of(request.headers, is_same)) {
    return;
  }
  if (is_idempotency_key(parameter.name, parameter.description)) {
    request.headers.emplace_back(parameter.name, unique_text(*parameter.schema, "unique.step"));
  } else if (parameter.required && name == "if_match") {
    request.headers.emplace_back(parameter.name, "*");
  } else if (parameter.required && is_scalar(*parameter.schema)) {
    auto text = to_plain_text(values.make(parameter.name, *parameter.schema));
    // A tenant's or a client's id must be the same in each step.
    if (text == template_of("unique.step") && !mentions(name, "request correlation trace nonce")) {
      text = template_of("unique.sequence");
    }
    std::erase_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; });
    request.headers.emplace_back(parameter.name, std::move(text));
  }
}

bool is_file(const Schema* schema) {
  if (schema != nullptr && schema->items != nullptr) schema = schema->items;
  return schema != nullptr && concrete(*schema).format == "binary";
}

void set_multipart(DraftRequest& request, const Schema& schema, ValueMaker& values) {
  const Value file =
      Value::Map{{"filename", "note.txt"}, {"content", "A note."}, {"content_type", "text/plain"}};
  auto others = schema;
  std::erase_if(others.properties, [](const auto& part) { return is_file(part.schema); });
  add_flat(request.multipart, "", values.make("", others));
  for (const auto& part : schema.properties) {
    if (is_file(part.schema) && is_literal(part.name))
      request.multipart.emplace_back(part.name, file);
  }
}

void set_body(DraftRequest& request, const Route& route, ValueMaker& values) {
  static const Schema any_object{.type = Schema::Type::object};
  const auto& body = *route.operation->body;
  const auto& type = body.media_type;
  const bool is_unknown =
      body.schema == nullptr || concrete(*body.schema).type == Schema::Type::unknown;
  const auto& schema = is_unknown ? any_object : *body.schema;
  // A list or scalar that is the whole body has only the path for a name.
  const auto name = schema.type == Schema::Type::object ? "" : route.last;

  if (type == "application/x-www-form-urlencoded") {
    add_flat(request.form, "", values.make(name, schema));
    return;
  }
  if (type == "multipart/form-data") {
    set_multipart(request, concrete(schema), values);
    return;
  }
  if (type.ends_with("json")) {
    request.json = values.make(name, schema);
  } else {
    const bool is_text = is_scalar(schema) && !is_file(&schema);
    request.body = is_text ? to_plain_text(values.make(name, schema)) : "A note.";
  }
  const bool is_default = is_among(type, "application/json text/plain");
  if (!is_default && type.find('*') == std::string::npos) {
    request.headers.emplace_back("Content-Type", safe_path(type));
  }
}

void add_query(DraftRequest& request, const Route& route, const Parameter& parameter,
               ValueMaker& values) {
  const auto& operation = *route.operation;
  const auto is_required = [](const Parameter& each) {
    return each.place == Parameter::Place::query && each.required;
  };
  const bool all_optional =
      !operation.body && std::ranges::none_of(operation.parameters, is_required);
  const Field field{parameter.name, parameter.schema, parameter.required, "", all_optional};
  // Beside a body, or on a DELETE, what is not a switch tends to be a list's filter.
  const bool is_offered = (!operation.body && !route.is("DELETE")) ||
                          concrete(*field.schema).type == Schema::Type::boolean ||
                          is_idempotency_key(field.name, parameter.description);
  if (field.required || (is_offered && values.wants && values.wants(field))) {
    add_flat(request.query, parameter.name, values.make(field));
  }
}

// Of names that are given twice, the first stays.
void drop_repeats(Value::Map& pairs) {
  std::set<std::string> seen;
  std::erase_if(pairs, [&](const auto& pair) { return !seen.insert(pair.first).second; });
}

}  // namespace

DraftRequest request_for(const Route& route, const std::vector<std::string>& slot_values,
                         ValueMaker& values, const Carrier& carrier) {
  const auto& operation = *route.operation;
  DraftRequest request{.method = operation.method, .target = target_of(route, slot_values)};
  if (operation.body && !route.is("GET HEAD")) set_body(request, route, values);

  for (const auto& parameter : operation.parameters) {
    if (carrier.is(parameter)) continue;
    if (parameter.place == Parameter::Place::header) add_header(request, parameter, values);
    if (parameter.place == Parameter::Place::query) add_query(request, route, parameter, values);
  }
  for (auto* pairs : {&request.query, &request.form, &request.multipart})
    drop_repeats(*pairs);
  if (only_redirects(route)) request.ok = "response.status in [302, 303]";
  return request;
}

void add_credentials(DraftRequest& request, const Role& role) {
  for (const auto& [name, value] : role.query) {
    if (model::lookup(request.query, name) == nullptr) request.query.emplace_back(name, value);
  }
  std::erase_if(request.headers, [&](const auto& header) {
    return model::lookup(role.draft.headers, header.first) != nullptr;
  });
}

bool is_idempotency_key(const std::string& name, const std::string& description) {
  constexpr Vocabulary words = "idempotency idempotence idempotent";
  return mentions(name, words) || (mentions(name, "requestid") && mentions(description, words));
}

}  // namespace rook::mapper
