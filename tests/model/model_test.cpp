#include <catch2/catch.hpp>

#include "common/temp_dir.h"
#include "rook/model/fit.h"
#include "rook/model/load.h"
#include "rook/support/files.h"
#include "rook/value/json.h"

namespace rook::model {
namespace {

using Texts = std::vector<std::string>;

const Model& shop() {
  static const Model model = load_model(ROOK_SOURCE_DIR "/tests/model/every_key.yaml");
  return model;
}

Model with_action(const std::string& keys) {
  return parse_model({"rook.yaml", "actions: {a: {request: GET /, " + keys + "}}"});
}

std::string json_body(const std::string& yaml) {
  expr::Scope scope;
  scope.bind("env", Value::Map{{"N", 7}, {"KEY", "a"}});
  return to_json(with_action("json: " + yaml).actions[0].request.json.evaluate(scope));
}

Param param(const std::string& spec) {
  return with_action("params: {n: " + spec + "}").actions[0].params[0];
}

Value number(std::string_view text) {
  return *Number::parse(text);
}

TEST_CASE("a model gives the app, its roles and the search's settings") {
  const auto& app = shop().app;
  CHECK(app.start.source() == "./shop --port $PORT");
  CHECK(app.ready.source() == "/health");
  CHECK(app.start_timeout_s == 5);
  CHECK(app.base_path.source() == "/v2");
  CHECK(lookup(app.env, "WORKERS")->source() == "2");
  CHECK(app.reset_request->target.source() == "/reset/{{ unique.sequence }}");

  const auto& customer = *shop().find_role("customer");
  CHECK(customer.setup.at(1).capture.at(0).first == "token");
  CHECK(customer.headers.at(0).first.source() == "Authorization");
  CHECK(shop().find_role("admin")->shared);

  const auto& search = shop().search;
  CHECK(search.max_steps == 8);
  CHECK(search.sequences == 500);
  CHECK(search.seconds == 2.5);
  CHECK(search.timeout_ms == 900);
  CHECK((search.restart_fault && search.retry_fault));
}

TEST_CASE("a model gives its actions and readers") {
  const auto& buy = *shop().find_action("buy");
  CHECK(buy.roles == Texts{"customer", "admin"});
  CHECK(buy.request.method == "POST");
  CHECK(buy.request.body_kind == Request::BodyKind::form);
  CHECK(buy.request.references().size() == 4);
  CHECK(buy.idempotent);

  const auto& photo = *shop().find_action("add-photo");
  CHECK(photo.weight == 0.5);
  CHECK_FALSE(photo.parallel);
  CHECK(photo.request.multipart.back().second.filename->source() == "a.svg");

  const auto& required = shop().find_action("refund")->requirements.at(0);
  CHECK(required.owner == Requirement::Owner::self);
  CHECK(required.where->source() == "order.paid > 0");

  const auto& order = *shop().find_reader("order");
  CHECK(order.reads_entity);
  CHECK_FALSE(order.requests.at(0).role);
  CHECK(order.requests.at(1).role == "admin");
  CHECK(order.ignore == Texts{"viewed_at", "ledger.etag"});
  CHECK_FALSE(shop().find_reader("takings")->reads_entity);
}

TEST_CASE("a model gives its rules, then those of 'expect: refused'") {
  const auto& takings = *shop().find_rule("takings-follow-orders");
  CHECK(takings.status == RuleStatus::proposed);
  CHECK(takings.settle_ms == 250);
  CHECK(takings.covers("add-photo"));
  CHECK_FALSE(takings.covers("refund"));
  CHECK(shop().find_rule("survives-a-crash")->check_source() == "durable");
  CHECK(shop().find_rule("survives-a-crash")->covers("refund"));

  const auto& added = shop().rules.back();
  CHECK(added.id == "peek-is-refused");
  CHECK(added.kind == RuleKind::step);
  CHECK(added.scope == Texts{"peek"});
  CHECK(added.check_source() == "!response.ok");
}

TEST_CASE("a scenario has the steps of a counterexample") {
  const Call buy{.action = "buy",
                 .actor = "admin",
                 .params = {{"qty", 2}},
                 .refs = {{"product", "product1"}},
                 .captures = {{"order", "order1"}},
                 .status = 201,
                 .ok = true};
  const Step refunds{.kind = Step::Kind::parallel,
                     .calls = {{.action = "refund"}, {.action = "refund", .actor = "customer2"}},
                     .offsets_us = {0, 150}};
  const Sequence expected{{.calls = {{.action = "create_product"}}},
                          {.calls = {buy}},
                          {.kind = Step::Kind::retry},
                          refunds,
                          {.kind = Step::Kind::restart}};
  CHECK(shop().scenarios.at(0).steps == expected);
}

TEST_CASE("actors are found by name") {
  CHECK(shop().find_actor("customer2")->index == 1);
  CHECK(shop().find_actor("admin1")->name() == "admin");
  for (const auto* name : {"customer", "customer0", "customer3", "customer01", "admin2", ""}) {
    CHECK_FALSE(shop().find_actor(name));
  }
}

TEST_CASE("every use of env is listed") {
  const auto& uses = shop().env_uses;
  REQUIRE(uses.size() == 3);
  CHECK(uses[0].name == "REGION");
  CHECK((uses[1].optional && !uses[1].in_request));
  CHECK(uses[2].name == "ADMIN_PASSWORD");
  CHECK((!uses[2].optional && uses[2].in_request));
  CHECK(uses[2].position == shop().source.position_at(shop().source.text.find("env.ADMIN")));
}

TEST_CASE("scalars follow YAML 1.2, with exact numbers") {
  CHECK(json_body("[no, on, '1', !!str 1, 1_0, 1.2.3]") == R"(["no","on","1","1","1_0","1.2.3"])");
  CHECK(json_body("[True, ~, null, 'null']") == R"([true,null,null,"null"])");
  CHECK(json_body("[010, 0o10, 0xfF, +1., -.5, 1e3]") == "[10,8,255,1,-0.5,1000]");
  CHECK(json_body("[0.10000000000000000001, 18446744073709551617]") ==
        "[0.10000000000000000001,18446744073709551617]");
  CHECK(json_body("{null: 1, x-a: , 2: 3}") == R"({"null":1,"x-a":null,"2":3})");
  CHECK(json_body("null") == "null");
}

TEST_CASE("a map's own keys win over merged ones, and earlier merges over later") {
  CHECK(json_body("{a: 1, <<: [{a: 2, b: 2, c: 2}, {b: 3, d: 3}], c: 1, '<<': 1}") ==
        R"({"a":1,"b":2,"c":1,"d":3,"<<":1})");
}

TEST_CASE("the strings of a body are templates") {
  CHECK(json_body("['{{ env.N }}', 'n{{ env.N }}']") == R"([7,"n7"])");
  CHECK(json_body("{a: 1, '{{ env.KEY }}': 2}") == R"({"a":2})");
}

TEST_CASE("a range is rounded inward to its unit") {
  const auto price = param("{decimal: [0.001, 1.999]}");
  CHECK(price.simplest() == number("0.01"));
  CHECK(price.in_range(number("1.99")));
  CHECK_FALSE(price.in_range(2));
  CHECK_FALSE(price.in_range(number("0.015")));
  CHECK_FALSE(price.in_range("1"));
  CHECK(param("{int: [-9.5, -1.5]}").simplest() == Value(-2));
  CHECK(param("{int: [-9, 9]}").simplest() == Value(0));
}

TEST_CASE("text and choices have a simplest value, and edges are out of range") {
  const auto name = param("{text: [2, 3]}");
  CHECK(name.simplest() == Value("aa"));
  CHECK(name.in_range("xyz"));
  CHECK_FALSE(name.in_range("wxyz"));
  CHECK_FALSE(name.in_range("A1"));
  const auto size = param("{choice: [small, 2], edges: [huge]}");
  CHECK(size.simplest() == Value("small"));
  CHECK(size.in_range(2));
  CHECK_FALSE(size.in_range("huge"));
}

TEST_CASE("the hash follows the content, not the layout") {
  const auto hash = with_action("weight: 2, body: '1'").hash;
  CHECK(hash == parse_model({"other.yaml",
                             "# Note.\nx-w: &w {weight: 2.0}\n"
                             "actions:\n  a:\n    body: \"1\"\n    <<: *w\n    request: GET /\n"})
                    .hash);
  CHECK(hash != with_action("weight: 3, body: '1'").hash);
}

TEST_CASE("a file is read as editors save it") {
  const test::TempDir folder;
  write_file(folder / "rook.yaml", "\xEF\xBB\xBF# Note.\r\nactions:\r\n  a: {request: GET /}\r\n");
  CHECK(load_model(folder / "rook.yaml").actions.at(0).request.position == Position{3, 7});
  CHECK_THROWS_WITH(load_model(folder / "missing.yaml"), Catch::Contains("missing.yaml"));
}

TEST_CASE("a stored call is fitted to the model") {
  const auto misfit = [](const Call& call) {
    return find_misfit(shop(), call).value_or(Misfit{}).key;
  };
  CHECK(misfit({.action = "buy"}).empty());
  CHECK(misfit({.action = "buy", .actor = "admin1", .params = {{"qty", 99}}}).empty());
  CHECK(misfit({.action = "sell"}) == "action");
  CHECK(misfit({.action = "peek", .actor = "admin"}) == "actor");
  CHECK(misfit({.action = "buy", .params = {{"count", 1}}}) == "params/count");
  CHECK(misfit({.action = "buy", .refs = {{"order", "order1"}}}) == "refs/order");
  CHECK(misfit({.action = "buy", .captures = {{"cart", "cart1"}}}) == "captures/cart");
}

TEST_CASE("a stored rule is fitted to the model") {
  const auto misfit = [](RuleKind kind, const Texts& scope, std::string_view check) {
    const Rule rule{.kind = kind, .scope = scope, .check = expr::Expression::parse(check)};
    return find_misfit(shop(), rule).value_or(Misfit{}).key;
  };
  CHECK(misfit(RuleKind::state, {"order"}, "order.paid > 0").empty());
  CHECK(misfit(RuleKind::state, {"cart"}, "true") == "scope");
  CHECK(misfit(RuleKind::state, {}, "true") == "scope");
  CHECK(misfit(RuleKind::step, {"buy", "sell"}, "true") == "scope/1");
  CHECK(misfit(RuleKind::step, {"refund"}, "params.qty > 0") == "check");
}

}  // namespace
}  // namespace rook::model
