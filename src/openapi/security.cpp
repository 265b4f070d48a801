#include "security.h"

#include "rook/support/text.h"

namespace rook::openapi {
namespace {

using Kind = SecurityScheme::Kind;

void read_oauth(SecurityScheme& scheme, const Node& node) {
  const auto flows = node["flows"];
  const bool takes_password = flows["password"] || node["flow"].text() == "password";
  scheme.kind = takes_password ? Kind::oauth_password : Kind::bearer;
  const auto flow = flows[takes_password ? "password" : "clientCredentials"];
  scheme.token_url = (flow ? flow : node)["tokenUrl"].text();
}

SecurityScheme read_scheme(const std::string& id, const Node& node) {
  SecurityScheme scheme{.id = id, .description = node["description"].text()};
  const auto type = lower_ascii(node["type"].text());
  const auto word = type == "http" ? lower_ascii(node["scheme"].text()) : type;
  if (word == "bearer" || word == "jwt" || word == "openidconnect") {
    scheme.kind = Kind::bearer;
  } else if (word == "basic") {
    scheme.kind = Kind::basic;
  } else if (word == "apikey") {
    scheme.kind = Kind::api_key;
    scheme.key_name = node["name"].text();
    scheme.key_place = place_named(node["in"].text()).value_or(Parameter::Place::header);
  } else if (word == "oauth2") {
    read_oauth(scheme, node);
  }
  return scheme;
}

}  // namespace

std::vector<SecurityScheme> read_security_schemes(Documents& documents) {
  const auto root = documents.main();
  const auto declared = root["securityDefinitions"]
                            ? root["securityDefinitions"]
                            : documents.resolve(root["components"])["securitySchemes"];
  std::vector<SecurityScheme> schemes;
  for (const auto& [id, node] : documents.resolve(declared).entries())
    schemes.push_back(read_scheme(id, documents.resolve(node)));
  return schemes;
}

void read_needs(Operation& operation, const Node& security) {
  bool is_optional = false;
  for (const auto& alternative : security.items()) {
    const auto entries = alternative.entries();
    is_optional |= entries.empty();
    auto& needs = operation.security.empty() ? operation.security : operation.other_security;
    for (const auto& [id, scopes] : entries)
      needs.push_back({id, scopes.texts()});
  }
  operation.allows_anonymous = is_optional || operation.security.empty();
}

std::optional<Parameter::Place> place_named(std::string_view word) {
  if (word == "path") return Parameter::Place::path;
  if (word == "query") return Parameter::Place::query;
  if (word == "header") return Parameter::Place::header;
  if (word == "cookie") return Parameter::Place::cookie;
  return std::nullopt;
}

}  // namespace rook::openapi
