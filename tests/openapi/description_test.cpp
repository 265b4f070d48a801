#include "rook/openapi/description.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "common/temp_dir.h"
#include "rook/support/files.h"

namespace rook::openapi {
namespace {

using Catch::Contains;
using Type = Schema::Type;

Description parse(const std::string& text) {
  return parse_description({"api.yaml", text});
}

// A description of one operation, whose body is the first of these components.
Description with_schemas(const std::string& schemas) {
  return parse(R"(
openapi: 3.1.0
paths:
  /a:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/A'}}}}
components:
  schemas:
)" + schemas);
}

const Schema& body_of(const Description& description) {
  return *description.operations.at(0).body.value().schema;
}

std::string base_path_with(const std::string& servers) {
  return parse("openapi: 3.0.0\npaths: {/a: {get: {}}}\nservers: " + servers).base_path;
}

}  // namespace

TEST_CASE("Swagger 2.0 is read into the same shape") {
  const auto description = parse(R"(
swagger: 2.0
basePath: /v1/
securityDefinitions: {key: {type: apiKey, in: query, name: k}}
security: [{key: []}]
paths:
  /boats/{id}:
    parameters:
      - {name: id, in: path, type: integer}
      - {name: deep, in: query, type: boolean}
    put:
      parameters:
        - {name: deep, in: query, type: string, required: true}
        - {name: boat, in: body, schema: {$ref: '#/definitions/Boat'}}
      responses:
        200: {schema: {$ref: '#/definitions/Boat'}}
    post:
      security: []
      parameters: [{name: photo, in: formData, type: file, required: true}]
definitions:
  Boat: {properties: {berths: {type: integer, minimum: 0, exclusiveMinimum: true}}}
)");
  CHECK(description.base_path == "/v1");
  CHECK(description.security_schemes.at(0).key_place == Parameter::Place::query);

  const auto& put = description.operations.at(0);
  REQUIRE(put.parameters.size() == 2);
  CHECK(put.parameters[0].schema->type == Type::string);
  CHECK(put.parameters[1].required);
  CHECK_FALSE(put.allows_anonymous);
  CHECK(put.success()->schema == put.body->schema);
  CHECK(put.body->schema->name == "Boat");
  CHECK(put.body->schema->find("berths")->schema->excludes_minimum);

  const auto& post = description.operations.at(1);
  CHECK(post.allows_anonymous);
  CHECK(post.body->media_type == "multipart/form-data");
}

TEST_CASE("allOf is merged, even in a cycle") {
  const auto description = with_schemas(R"(
    A: {allOf: [{$ref: '#/components/schemas/B'}, {required: [b], properties: {a: {}}}]}
    B:
      allOf: [{$ref: '#/components/schemas/A'}]
      properties:
        b: {allOf: [{type: integer, minimum: 5}, {exclusiveMinimum: 1, maximum: 9}]}
        parent: {$ref: '#/components/schemas/A'}
)");
  const auto& schema = body_of(description);
  CHECK(schema.name == "A");
  CHECK(schema.properties.size() == 3);
  CHECK(schema.find("parent")->schema == &schema);
  CHECK(schema.find("b")->required);
  CHECK(schema.find("b")->schema->minimum == Number(5));
  CHECK_FALSE(schema.find("b")->schema->excludes_minimum);
}

TEST_CASE("alternatives are kept only where there is a choice of shape") {
  const auto description = with_schemas(R"(
    A:
      properties:
        maybe: {anyOf: [{$ref: '#/components/schemas/B'}, {type: 'null'}]}
        size: {oneOf: [{const: s}, {const: m}]}
        either:
          oneOf: [{$ref: '#/components/schemas/B'}, {$ref: '#/components/schemas/A'}]
          discriminator: {propertyName: kind}
    B: {type: [object, 'null']}
)");
  const auto& schema = body_of(description);
  CHECK(schema.find("maybe")->schema->name == "B");
  CHECK(schema.find("maybe")->schema->type == Type::object);
  CHECK(schema.find("maybe")->schema->nullable);
  CHECK(schema.find("size")->schema->choices.size() == 2);
  CHECK(schema.find("either")->schema->alternatives.size() == 2);
  CHECK(schema.find("either")->schema->variants.at(0).first == "B");
}

TEST_CASE("a long chain of references needs no deep stack") {
  std::string schemas = "    A: {$ref: '#/components/schemas/S0'}\n";
  for (int index = 0; index < 3000; ++index) {
    schemas += fmt::format("    S{}: {{items: {{$ref: '#/components/schemas/S{}'}}}}\n", index,
                           (index + 1) % 3000);
  }
  const auto description = with_schemas(schemas);
  CHECK(body_of(description).items->items->name == "S2");
}

TEST_CASE("an example stands in for a missing schema, and links name their operation") {
  const auto description = parse(R"(
openapi: 3.0.0
paths:
  /boats:
    post:
      responses:
        201:
          content: {application/json: {example: {id: 7}}}
          links:
            read: {operationRef: '#/paths/~1boats~1{id}/get', parameters: {id: $response.body#/id}}
  /boats/{id}: {get: {}}
)");
  const auto& response = *description.operations.at(0).success();
  CHECK(response.schema->find("id")->schema->type == Type::integer);
  CHECK(response.links.at(0).operation_id == "GET /boats/{id}");
  CHECK(response.links.at(0).parameters.at(0).second == "$response.body#/id");
  CHECK(description.operations.at(1).parameters.at(0).name == "id");
}

TEST_CASE("the base path comes from the server that is most like the app") {
  CHECK(base_path_with("[{url: 'https://example.test/api/'}]") == "/api");
  CHECK(base_path_with("[{url: 'https://example.test/x'}, {url: 'http://localhost:1'}]").empty());
  CHECK(base_path_with("[{url: '/{v}', variables: {v: {default: v2}}}]") == "/v2");
  CHECK(base_path_with("[{url: api/v1}]") == "/api/v1");
  CHECK(base_path_with("[{url: example.test}]").empty());

  const auto mixed = parse(R"(
openapi: 3.0.0
servers: [{url: /api}]
paths: {/a: {get: {}}, /b: {servers: [{url: /}], get: {}}}
)");
  CHECK(mixed.base_path.empty());
  CHECK(mixed.operations.at(0).path == "/api/a");
  CHECK(mixed.operations.at(1).path == "/b");
}

TEST_CASE("an operation is found by a path with values or templates") {
  const auto description =
      parse("openapi: 3.0.0\npaths: {'/a/:id': {get: {}}, /a/mine: {get: {}}, /a/: {get: {}}}");
  CHECK(description.find("GET", "/a/{{ a.b ? '/' : 1 }}?x=1")->path == "/a/{id}");
  CHECK(description.find("GET", "/a/7")->path == "/a/{id}");
  CHECK(description.find("GET", "/a/mine")->path == "/a/mine");
  CHECK(description.find("GET", "/a")->path == "/a/");
  CHECK(description.find("GET", "/a/7/b") == nullptr);
  CHECK(description.find("PUT", "/a/7") == nullptr);
}

TEST_CASE("references are followed to files in the repo, and nowhere else") {
  const test::TempDir dir;
  const auto repo = dir.path() / "repo";
  write_file(dir.path() / "outside.yaml", "get: {}");
  write_file(repo / "parts/a b.yaml",
             "item: {get: {responses: {200: {$ref: '../api.yaml#/x-ok'}}}}");
  write_file(repo / "broken.yaml", "get: 'hunter2");
  std::filesystem::create_symlink(dir.path() / "outside.yaml", repo / "link.yaml");
  write_file(repo / "api.yaml", R"(openapi: 3.0.0
x-ok: {description: Fine}
paths:
  /good: {$ref: 'parts/a%20b.yaml#/item'}
  /url: {$ref: 'https://api.invalid/a.yaml'}
  /up: {$ref: ../outside.yaml}
  /link: {$ref: link.yaml}
  /lost: {$ref: '#/nothing'}
  /loop: {$ref: '#/paths/~1loop'}
  /broken: {$ref: broken.yaml}
  /absent: {$ref: absent.yaml}
)");
  const auto description = read_description(repo / "api.yaml", repo);
  CHECK(description.source == "api.yaml");
  REQUIRE(description.operations.size() == 1);
  CHECK(description.operations[0].success()->description == "Fine");

  const auto& warnings = description.warnings;
  REQUIRE(warnings.size() == 7);
  CHECK_THAT(warnings[0], Contains("api.yaml:5:") && Contains("never fetched"));
  CHECK_THAT(warnings[1], Contains("outside the repo"));
  CHECK_THAT(warnings[2], Contains("outside the repo"));
  CHECK_THAT(warnings[3], Contains("leads nowhere"));
  CHECK_THAT(warnings[4], Contains("back to itself"));
  CHECK_THAT(warnings[5], Contains("broken.yaml:1:") && !Contains("hunter2"));
  CHECK_THAT(warnings[6], Contains("names no file"));
}

TEST_CASE("what is no description is refused") {
  CHECK_THROWS_WITH(parse("<html></html>"), Contains("not an API description"));
  CHECK_THROWS_WITH(parse(""), Contains("not an API description"));
  CHECK_THROWS_WITH(parse("openapi: 3.0.0\npaths: {}"), Contains("no operations"));
  CHECK_THROWS_WITH(parse("openapi: 3.0.0\npaths: [a\n"), Contains("api.yaml:2:"));
}

}  // namespace rook::openapi
