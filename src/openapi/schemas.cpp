#include "schemas.h"

#include <fmt/format.h>

#include <algorithm>

#include "keywords.h"

namespace rook::openapi {
namespace {

constexpr std::size_t max_merged_parts = 100;
constexpr int max_schema_chain = 50;

// "Order" for "#/components/schemas/Order" and "./Order.yaml"; nothing for a part of a schema.
std::string component_name(const std::string& reference) {
  const auto hash = reference.find('#');
  if (hash == std::string::npos) return std::filesystem::path(reference).stem().string();
  const auto slash = reference.rfind('/');
  if (slash == std::string::npos || slash < hash) return {};
  const std::string_view parent = std::string_view(reference).substr(0, slash);
  const bool is_component = parent.ends_with("#") || parent.ends_with("/schemas") ||
                            parent.ends_with("/definitions") || parent.ends_with("/$defs");
  return is_component ? reference.substr(slash + 1) : "";
}

bool is_only_reference(const Node& node) {
  return node["$ref"] && node.value().as_map().size() == 1;
}

bool is_only_null(const Node& node) {
  const auto choices = node["enum"].items();
  // An unquoted `type: null` is YAML's null.
  const bool has_null_type = node.is_map() && node.value().find("type") != nullptr && !node["type"];
  return node["type"].text() == "null" || has_null_type || (choices.size() == 1 && !choices[0]);
}

// Whether it says what a value is, rather than adding a note or a limit to what was said before.
bool has_shape(const Node& node) {
  return node["type"] || node["$ref"] || node["allOf"] || node["oneOf"] || node["anyOf"] ||
         node["properties"] || node["enum"] || node["const"];
}

}  // namespace

const Schema* SchemaReader::read(const Node& node) {
  const auto* schema = reserve(node);
  while (!waiting_.empty()) {
    const auto [next, source] = waiting_.back();
    waiting_.pop_back();
    fill(*next, source);
  }
  return schema;
}

const Schema* SchemaReader::infer(const Value& example) {
  // Through YAML's aliases, a short example can hold the same map a million times.
  const Value::Map* identity = example.is_map() ? &example.as_map() : nullptr;
  if (const auto found = inferred_.find(identity); found != inferred_.end())
    return found->second.second;

  Schema schema{.type = type_of(example)};
  if (example.is_map()) {
    for (const auto& [name, value] : example.as_map())
      schema.properties.push_back({name, infer(value), true});
  } else if (example.is_list()) {
    schema.items = infer(example.as_list().empty() ? Value() : example.as_list().front());
  } else if (!example.is_null()) {
    schema.example = example;
  }
  const Schema* added = add(std::move(schema));
  if (identity != nullptr) inferred_.try_emplace(identity, example, added);
  return added;
}

const Schema* SchemaReader::reserve(Node node) {
  std::string name;
  for (int followed = 0; is_only_reference(node) && followed < max_schema_chain; ++followed) {
    const auto reference = node["$ref"].text();
    if (auto component = component_name(reference); !component.empty()) name = std::move(component);
    node = documents_.follow(node, reference);
  }
  if (is_only_reference(node)) node = documents_.resolve(node);

  auto& schema = known_[node.is_map() ? &node.value().as_map() : nullptr];
  if (schema == nullptr) {
    schema = &schemas_.emplace_back();
    waiting_.emplace_back(schema, node);
  }
  if (node.is_map() && schema->name.empty()) schema->name = name;
  return schema;
}

void SchemaReader::fill(Schema& schema, const Node& node) {
  const auto own_name = schema.name;
  Merge merge{schema};
  apply(merge, node);
  if (!own_name.empty()) schema.name = own_name;
  for (auto& property : schema.properties)
    property.required = merge.required.contains(property.name);
  apply_discriminator(schema, node["$ref"] ? documents_.resolve(node) : node);
  settle_type(schema);
}

void SchemaReader::apply(Merge& merge, const Node& node) {
  if (!node.is_map()) return;
  if (merge.seen.size() == max_merged_parts) {
    documents_.warn(
        node, "allOf",
        fmt::format("a schema is made of more than {} parts; rook goes on without the rest",
                    max_merged_parts));
    return;
  }
  if (!merge.seen.insert(&node.value().as_map()).second) return;

  auto& schema = merge.schema;
  if (const auto reference = node["$ref"].text(); !reference.empty()) {
    if (schema.name.empty()) schema.name = component_name(reference);
    apply(merge, documents_.follow(node, reference));
  }
  const auto name = schema.name;
  const auto parts = node["allOf"].items();
  for (const auto& part : parts)
    apply(merge, part);
  apply_alternatives(merge, node);
  // What adds to a component is not that component, though what only annotates one is.
  const auto adds = [](const Node& part) { return part["properties"].is_map(); };
  if (adds(node) || std::ranges::any_of(parts, adds)) schema.name = name;

  apply_keywords(schema, node);
  apply_properties(merge, node);
  if (node["items"].is_map()) schema.items = reserve(node["items"]);
  if (node["additionalProperties"].is_map()) {
    schema.additional = reserve(node["additionalProperties"]);
  }
}

void SchemaReader::apply_alternatives(Merge& merge, const Node& node) {
  auto options = node[node["oneOf"] ? "oneOf" : "anyOf"].items();
  const auto says_null = [&](const Node& option) {
    return is_only_null(documents_.resolve(option));
  };
  if (std::erase_if(options, says_null) != 0) merge.schema.nullable = true;
  if (options.empty()) return;

  const auto is_constant = [](const Node& option) { return static_cast<bool>(option["const"]); };
  if (options.size() == 1) {
    apply(merge, options.front());
  } else if (std::ranges::all_of(options, is_constant)) {
    for (const auto& option : options)
      merge.schema.choices.push_back(option["const"].value());
  } else if (std::ranges::none_of(options, has_shape)) {
    // They differ only in which properties they require, and any one of them will do.
    apply_properties(merge, options.front());
  } else {
    merge.schema.alternatives.clear();
    for (const auto& option : options)
      merge.schema.alternatives.push_back(reserve(option));
  }
}

void SchemaReader::apply_properties(Merge& merge, const Node& node) {
  auto& properties = merge.schema.properties;
  for (const auto& name : node["required"].items())
    merge.required.insert(name.text());
  for (const auto& [name, property] : node["properties"].entries()) {
    // Not in the standard, but often written.
    if (property["required"].is_true()) merge.required.insert(name);
    const auto [place, added] = merge.places.try_emplace(name, properties.size());
    if (added) {
      properties.push_back({name, reserve(property)});
    } else if (has_shape(property)) {
      properties[place->second].schema = reserve(property);
    }
  }
}

void SchemaReader::apply_discriminator(Schema& schema, const Node& node) {
  const auto discriminator = node["discriminator"];
  schema.discriminator = discriminator["propertyName"].text();
  if (schema.discriminator.empty()) return;
  for (const auto& [value, target] : discriminator["mapping"].entries()) {
    auto reference = target.text();
    if (reference.find_first_of("#/") == std::string::npos) {
      reference.insert(0, "#/components/schemas/");
    }
    schema.variants.emplace_back(value, reserve(documents_.follow(node, reference)));
  }
  if (!schema.variants.empty()) return;
  for (const auto* alternative : schema.alternatives) {
    if (!alternative->name.empty()) schema.variants.emplace_back(alternative->name, alternative);
  }
}

}  // namespace rook::openapi
