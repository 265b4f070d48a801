#include "privacy/masker.h"
#include "rig.h"
#include "schema/schema.h"

namespace rook::agent {
namespace {

using namespace test;
using Lines = std::vector<std::string>;

TEST_CASE("a prompt is filled in one pass") {
  CHECK(fill_prompt("${a} ${ab} ${PORT} ${", {{"a", "${ab}"}, {"ab", "2"}}) ==
        "${ab} 2 ${PORT} ${");
}

TEST_CASE("objects are found in prose and fences, but not inside a broken one") {
  const auto [reply, objects] = GENERATE(table<std::string, std::string>(
      {{R"( {"a": "</think>"} )", R"([{"a": "</think>"}])"},
       {"For /x/{id}:\n```json\n{\"a\": \"}\\\"\"}\n```\nDone {", R"([{"a": "}\""}])"},
       {R"(<think>{"a": 1}</think>{"a": 2} or {"a": 3})", R"([{"a": 2}, {"a": 3}])"},
       {"```\n{\"a\": [\n```\nSorry:\n{\"a\": 1}", R"([{"a": 1}])"},
       {R"({"rules": [{"a": 1}, {"a")", "[]"},
       {R"({"rules": [{"a": 1},]})", "[]"},
       {R"([{"a": 1}])", "[]"},
       {std::string(100'000, '{'), "[]"}}));
  CHECK(to_json(find_objects(reply)) == to_json(json(objects)));
}

const Value order_schema = json(R"({
  "type": "object", "required": ["id"], "additionalProperties": false,
  "properties": {
    "id": {"type": "integer", "minimum": 1},
    "state": {"enum": ["open", "paid"]},
    "code": {"type": "string", "maxLength": 2, "pattern": "^[a-zé]+$"},
    "lines": {"type": "array", "maxItems": 1, "items": {"$ref": "#/$defs/line"}}},
  "$defs": {"line": {"anyOf": [
    {"type": "string"},
    {"type": "object", "required": ["qty"],
     "properties": {"qty": {"type": ["number", "null"]}, "note": {"type": "string"}}}]}}})");

TEST_CASE("each misfit is named with its place") {
  CHECK(misfits(json(R"({"id": 1.0, "code": "éé", "lines": [{"qty": 2}]})"), order_schema).empty());
  CHECK(misfits(json(R"({"state": "lost", "code": "ABC", "extra": 1})"), order_schema) ==
        Lines{"answer.id is missing", R"(answer.state must be one of ["open", "paid"])",
              "the length of answer.code must be at most 2", "answer.code must match ^[a-zé]+$",
              "answer.extra is not allowed"});
  CHECK(misfits(json(R"({"id": 0, "lines": ["a", 3]})"), order_schema) ==
        Lines{"answer.id must be at least 1", "the length of answer.lines must be at most 1",
              "answer.lines[1] must have the type string, not integer"});
}

TEST_CASE("an answer to the strict schema becomes one to the original") {
  const Value strict = strict_schema(order_schema, Strictness::openai).value();
  const Value answer =
      json(R"({"id": 1, "state": null, "code": null, "lines": [{"qty": null, "note": null}]})");
  const Value plain = json(R"({"id": 1, "lines": [{"qty": null}]})");
  CHECK(misfits(answer, strict).empty());
  CHECK_FALSE(misfits(plain, strict).empty());
  CHECK(without_null_options(answer, order_schema) == plain);
  CHECK(misfits(plain, strict_schema(order_schema, Strictness::anthropic).value()).empty());
}

TEST_CASE("a schema with a free-form part has no strict form") {
  const std::string part = GENERATE("{}", R"({"type": "object"})", R"({"type": "array"})",
                                    R"({"type": "object", "additionalProperties": true})");
  const Value schema = json(R"({"type": "object", "properties": {"body": )" + part + "}}");
  CHECK_FALSE(strict_schema(schema, Strictness::openai));
}

TEST_CASE("what looks like a secret is masked") {
  // Each % is where the secret stands.
  const auto [form, secret] = GENERATE(table<std::string, std::string>(
      {{"SECRET_KEY = '%'", "keyboard cat"},
       {"app.config[\"JWT_SECRET\"] = \"%\"", "hush"},
       {"SECRET = '''%'''", "hush"},
       {"API_KEY_STAGING = '%'", "letmein22"},
       {"password: \"{{ has(env.PASSWORD) ? env.PASSWORD : '%' }}\"", "letmein"},
       {"adminPassword := \"%\"", "letmein"},
       {"api_key: str = \"%\"", "letmein"},
       {"{\"password\": \"%\", \"user\": \"ann\"}", "let\\\"mein"},
       {"if body.password == '%':", "letmein"},
       {"os.environ.get(\"ADMIN_PASSWORD\", \"%\")", "letmein"},
       {"process.env.API_TOKEN || '%'", "letmein"},
       {"url=${DB_PASSWORD:-%}", "letmein"},
       {"<password>%</password>", "letmein"},
       {"GET /feed?token=%&page=2", "abcd1234efgh"},
       {"postgres://shop:%@db/shop", "p@ss"},
       {"Authorization: Bearer %", "abc123def456ghi"},
       {"# was %", "AKIA" + std::string(16, 'Q')},
       {"use(%)", "ghp_" + std::string(36, 'a')},
       {"pay('%')", "sk_live_" + std::string(24, 'a')},
       {"sign('%')", "9f86d081884c7d659a2feaa0c55ad015"},
       {"sign('%')", "q7Lm/2xVb9+Tz4Kp/1sWd8Hy3Nc6Rf0Gj5Ue/aXo"},
       {"-----BEGIN PRIVATE KEY-----%-----END PRIVATE KEY-----", "\\nAAAA\\n"}}));
  const auto with = [place = form.find('%'), text = form](const std::string& value) {
    return std::string(text).replace(place, 1, value);
  };
  CHECK(mask_lookalikes(with(secret), TextKind::code) == with("[secret]"));
}

TEST_CASE("masking keeps line numbers, and in settings needs no quotes") {
  CHECK(mask_lookalikes("-----BEGIN EC KEY-----\nAA\nBB\n-----END EC KEY-----", TextKind::code) ==
        "-----BEGIN EC KEY-----[secret]\n\n\n-----END EC KEY-----");
  CHECK(mask_lookalikes("db.password=letmein\nENV API_KEY hush\ntoken:\n  ttl: 5",
                        TextKind::settings) ==
        "db.password=[secret]\nENV API_KEY [secret]\ntoken:\n  ttl: 5");
}

TEST_CASE("code and models that only handle secrets stay whole") {
  const std::string text = GENERATE(
      "token = request.headers.get(\"authorization\")",
      "def login(password: str, token=None):", "fields = [\"token\", \"user_id\"]",
      "{\"token_type\": \"bearer\", \"tokenUrl\": \"/token\"}",
      "password: \"{{ env.ADMIN_PASSWORD }}\"", "\"token\": \"response.body.access_token\"",
      "Authorization: \"Bearer {{ actor.token }}\"", "http://127.0.0.1:8000/users/ann@shop",
      "class OAuth2PasswordBearerAuthenticationProvider2", "token = secrets.token_hex(16)",
      "'/orders/3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f9a0b3c/refunds'",
      "\"3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f9a0b3c\"", "password: ${DB_PASSWORD}");
  CHECK(mask_lookalikes(text, TextKind::code) == text);
}

}  // namespace
}  // namespace rook::agent
