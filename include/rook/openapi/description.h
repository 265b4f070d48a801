#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/support/error.h"
#include "rook/value/value.h"

// Swagger 2.0 and OpenAPI 3.0 and 3.1, in one shape.
namespace rook::openapi {

struct Schema;

struct Property {
  std::string name;
  const Schema* schema = nullptr;  // Never null.
  bool required = false;
};

// With `$ref` followed and `allOf` merged. Schemas may form cycles.
struct Schema {
  enum class Type : std::uint8_t { unknown, object, array, string, integer, number, boolean };

  Type type = Type::unknown;
  std::string name;  // Of the component, if it is one.
  std::string description;
  std::string format;
  std::string pattern;
  bool nullable = false;
  bool read_only = false;
  bool write_only = false;
  std::optional<Number> minimum;
  std::optional<Number> maximum;
  bool excludes_minimum = false;
  bool excludes_maximum = false;
  std::optional<Number> multiple_of;
  std::optional<int> min_length;  // Of text or an array.
  std::optional<int> max_length;
  std::vector<Value> choices;
  std::optional<Value> example;
  std::optional<Value> default_value;
  std::vector<Property> properties;
  const Schema* items = nullptr;
  const Schema* additional = nullptr;
  std::vector<const Schema*> alternatives;  // `oneOf` and `anyOf`, without null.
  // The property that tells the alternatives apart, and its value for each.
  std::string discriminator;
  std::vector<std::pair<std::string, const Schema*>> variants;

  const Property* find(std::string_view property) const;
};

struct Parameter {
  enum class Place : std::uint8_t { path, query, header, cookie };

  std::string name;
  Place place = Place::query;
  bool required = false;
  std::string description;
  const Schema* schema = nullptr;  // Never null.
};

struct Body {
  std::string media_type;  // The one that rook can best send.
  const Schema* schema = nullptr;
  bool required = false;
};

struct Link {
  std::string operation_id;  // Or "GET /path", for an operation that has no id.
  std::vector<std::pair<std::string, std::string>> parameters;  // To runtime expressions.
};

struct Response {
  std::string status;  // "201", "2XX" or "default".
  std::string description;
  const Schema* schema = nullptr;  // Of its JSON body, if it has one.
  std::vector<std::string> headers;
  std::vector<Link> links;
  std::string media_type;  // Empty if it has no body, or does not say.
};

struct SecurityScheme {
  enum class Kind : std::uint8_t { bearer, basic, api_key, oauth_password, other };

  std::string id;
  Kind kind = Kind::other;
  std::string description;
  std::string key_name;
  Parameter::Place key_place = Parameter::Place::header;
  std::string token_url;  // Of OAuth2. A flow that takes no password is a `bearer`.
};

struct SecurityNeed {
  std::string scheme_id;
  std::vector<std::string> scopes;
};

struct Operation {
  std::string id;
  std::string method;  // Upper case.
  std::string path;    // Without base_path.
  std::string summary;
  std::string description;
  std::vector<std::string> tags;
  bool deprecated = false;
  std::vector<Parameter> parameters;
  std::optional<Body> body;
  std::vector<Response> responses;
  std::vector<SecurityNeed> security;  // Of its first alternative that is not anonymous.
  bool allows_anonymous = true;
  std::vector<SecurityNeed> other_security;  // Of its further alternatives.
  std::vector<std::string> roles;            // From `x-roles` and the like.

  // The first 2xx reply.
  const Response* success() const;
};

struct Description {
  std::string source;  // The file in the repo, or the path that the app serves.
  std::string title;
  std::string summary;  // `info.description`.
  std::string base_path;
  std::vector<Operation> operations;
  std::vector<SecurityScheme> security_schemes;
  // What was wrong or could not be followed, and what rook did about it.
  std::vector<std::string> warnings;
  std::shared_ptr<std::deque<Schema>> schemas;

  // Takes a path with `{id}` or `{{ order.id }}` in any segment, and ignores a query.
  const Operation* find(std::string_view method, std::string_view path) const;
};

// Both throw Error if nothing can be made of it. A `$ref` is followed only to files under `root`.
Description read_description(const std::filesystem::path& file, const std::filesystem::path& root);
Description parse_description(const SourceFile& served);

}  // namespace rook::openapi
