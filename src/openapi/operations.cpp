#include "operations.h"

#include <fmt/format.h>

#include <algorithm>

#include "paths.h"
#include "rook/support/text.h"
#include "security.h"

namespace rook::openapi {
namespace {

constexpr std::string_view json_type = "application/json";
constexpr std::string_view form_type = "application/x-www-form-urlencoded";
constexpr std::string_view multipart_type = "multipart/form-data";

std::string bare_type(const std::string& media_type) {
  return lower_ascii(media_type.substr(0, media_type.find_first_of("; ")));
}

bool is_json(const std::string& media_type) {
  return media_type.ends_with("/json") || media_type.ends_with("+json") || media_type == "*/*";
}

// Lower is easier for rook to send and read.
int rank(const std::string& media_type) {
  const auto type = bare_type(media_type);
  if (type == json_type) return 0;
  if (is_json(type)) return 1;
  if (type == form_type) return 2;
  if (type == multipart_type) return 3;
  return type.starts_with("text/") ? 4 : 5;
}

std::string best_type(const std::vector<std::string>& types) {
  return types.empty() ? std::string(json_type) : bare_type(std::ranges::min(types, {}, rank));
}

std::pair<std::string, Node> best_content(const Node& content) {
  const auto entries = content.entries();
  if (entries.empty()) return {};
  const auto best =
      std::ranges::min(entries, {}, [](const auto& each) { return rank(each.first); });
  return {bare_type(best.first), best.second};
}

std::string sendable(const std::string& media_type) {
  const bool is_range = media_type.find('*') != std::string::npos;
  return is_range && is_json(media_type) ? std::string(json_type) : media_type;
}

bool says_nothing(const Schema& schema) {
  const bool is_open = schema.type == Schema::Type::unknown || schema.type == Schema::Type::object;
  return is_open && schema.properties.empty() && schema.alternatives.empty() &&
         schema.additional == nullptr;
}

std::string form_media_type(const Schema& form, const std::vector<std::string>& consumes) {
  const bool has_file = std::ranges::any_of(
      form.properties, [](const Property& field) { return field.schema->format == "binary"; });
  return std::string(has_file || best_type(consumes) == multipart_type ? multipart_type
                                                                       : form_type);
}

}  // namespace

Operation OperationReader::read(std::string method, std::string path, const Node& path_item,
                                const Node& node) {
  Operation operation{.id = node["operationId"].text(),
                      .method = std::move(method),
                      .path = std::move(path),
                      .summary = node["summary"].text(),
                      .description = node["description"].text(),
                      .tags = node["tags"].texts(),
                      .deprecated = node["deprecated"].is_true(),
                      .body = read_body(documents_.resolve(node["requestBody"]))};
  read_parameters(operation, path_item, node);
  for (const auto& [status, response] : node["responses"].entries()) {
    if (status.starts_with("x-")) continue;
    operation.responses.push_back(read_response(status, node, documents_.resolve(response)));
  }
  read_needs(operation, inherited(node, "security"));
  for (const auto* key : {"x-role", "x-roles", "x-required-role", "x-required-roles"}) {
    for (auto& role : node[key].texts())
      operation.roles.push_back(std::move(role));
  }
  return operation;
}

std::vector<Node> OperationReader::parameter_nodes(const Node& path_item, const Node& node) {
  std::vector<Node> parameters;
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& owner : {node, path_item}) {
    for (const auto& item : owner["parameters"].items()) {
      const auto parameter = documents_.resolve(item);
      if (seen.emplace(parameter["in"].text(), parameter["name"].text()).second) {
        parameters.push_back(parameter);
      }
    }
  }
  return parameters;
}

void OperationReader::read_parameters(Operation& operation, const Node& path_item,
                                      const Node& node) {
  const auto consumes = inherited(node, "consumes").texts();
  auto undeclared = placeholders_in(operation.path);
  Schema form{.type = Schema::Type::object};
  for (const auto& parameter : parameter_nodes(path_item, node)) {
    const auto in = parameter["in"].text();
    const auto name = parameter["name"].text();
    const bool required = parameter["required"].is_true();
    const auto place = place_named(in);
    if (in == "body") {
      operation.body = {sendable(best_type(consumes)), schemas_.read(parameter["schema"]),
                        required};
    } else if (in == "formData") {
      form.properties.push_back({name, parameter_schema(parameter), required});
    } else if (place && !name.empty() && (in != "path" || std::erase(undeclared, name) != 0)) {
      operation.parameters.push_back({name, *place, required || in == "path",
                                      parameter["description"].text(),
                                      parameter_schema(parameter)});
    }
  }
  for (const auto& name : undeclared) {
    operation.parameters.push_back({name, Parameter::Place::path, true, {}, schemas_.read({})});
  }
  if (form.properties.empty()) return;
  const bool required = std::ranges::any_of(form.properties, &Property::required);
  operation.body = {form_media_type(form, consumes), schemas_.add(form), required};
}

const Schema* OperationReader::parameter_schema(const Node& parameter) {
  if (parameter["content"]) return content_schema(best_content(parameter["content"]).second);
  // In Swagger 2.0 a parameter is its own schema.
  const auto* schema = schemas_.read(parameter["schema"] ? parameter["schema"] : parameter);
  const auto example = example_in(parameter);
  if (!example || schema->example) return schema;
  Schema with_example = *schema;
  with_example.example = example.value();
  return schemas_.add(std::move(with_example));
}

const Schema* OperationReader::content_schema(const Node& content) {
  const auto* schema = schemas_.read(content["schema"]);
  if (!says_nothing(*schema)) return schema;
  if (const auto example = example_in(content)) return schemas_.infer(example.value());
  return schema->example ? schemas_.infer(*schema->example) : schema;
}

Node OperationReader::example_in(const Node& holder) {
  if (holder["example"]) return holder["example"];
  if (holder["x-example"]) return holder["x-example"];
  if (holder["examples"][json_type]) return holder["examples"][json_type];
  const auto examples = holder["examples"].entries();
  return examples.empty() ? Node() : documents_.resolve(examples.front().second)["value"];
}

std::optional<Body> OperationReader::read_body(const Node& node) {
  const auto [media_type, content] = best_content(node["content"]);
  if (media_type.empty()) return std::nullopt;
  return Body{sendable(media_type), content_schema(content), node["required"].is_true()};
}

Response OperationReader::read_response(const std::string& status, const Node& operation,
                                        const Node& node) {
  Response response{.status = status, .description = node["description"].text()};
  std::ranges::replace(response.status, 'x', 'X');
  auto content = node;
  if (node["schema"] || node["examples"]) {
    response.media_type = best_type(inherited(operation, "produces").texts());
  } else {
    std::tie(response.media_type, content) = best_content(node["content"]);
  }
  if (is_json(response.media_type)) response.schema = content_schema(content);
  for (const auto& [name, header] : node["headers"].entries())
    response.headers.push_back(name);
  for (const auto& [name, written] : node["links"].entries()) {
    auto link = read_link(documents_.resolve(written));
    if (!link.operation_id.empty()) response.links.push_back(std::move(link));
  }
  return response;
}

Link OperationReader::read_link(const Node& node) {
  Link link{.operation_id = node["operationId"].text()};
  if (const auto reference = node["operationRef"].text(); !reference.empty()) {
    const auto target = documents_.follow(node, reference);
    link.operation_id = target["operationId"].text();
    if (target && link.operation_id.empty()) link.operation_id = request_line_at(reference);
  }
  for (const auto& [name, expression] : node["parameters"].entries())
    link.parameters.emplace_back(name, expression.text());
  return link;
}

Node OperationReader::inherited(const Node& operation, std::string_view key) const {
  return operation[key] ? operation[key] : documents_.main()[key];
}

}  // namespace rook::openapi
