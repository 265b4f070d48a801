#include "rook/model/draft.h"

#include <catch2/catch.hpp>

#include "rook/model/load.h"
#include "rook/support/random.h"

namespace rook::model {
namespace {

DraftAction buy() {
  return {.name = "buy",
          .params = {{.name = "qty", .low = 1, .high = 5, .edges = {0}}},
          .request = {.method = "POST",
                      .target = "/orders",
                      .json = Value::Map{{"qty", "{{ params.qty }}"}}},
          .captures = {{"order", {{"id", "response.body.id"}}}}};
}

DraftRule no_server_error() {
  return {.id = "no-server-error",
          .text = "Nothing fails.",
          .kind = RuleKind::builtin,
          .scope = {"any"},
          .check = "no_server_error"};
}

std::string added(const std::string& text, const Draft& additions) {
  std::string result = add_to_model({"rook.yaml", text}, additions);
  CHECK_NOTHROW(parse_model({"rook.yaml", result}));
  return result;
}

const std::string rule_lines = R"(  - id: no-server-error
    text: Nothing fails.
    kind: builtin
    scope: any
    check: no_server_error
    status: proposed
)";

}  // namespace

TEST_CASE("a draft is written as a person would write it") {
  Draft draft{.comment = "Review me.", .actions = {buy()}, .rules = {no_server_error()}};
  draft.app.start = "node main.js";
  draft.actions[0].comment = "Two lines\nof comment.";
  CHECK(write_model(draft) == R"(# Review me.
version: 1

app:
  start: node main.js

actions:
  # Two lines
  # of comment.
  buy:
    params: {qty: {int: [1, 5], edges: [0]}}
    request: POST /orders
    json: {qty: "{{ params.qty }}"}
    capture: {order: {id: response.body.id}}

rules:
)" + rule_lines);
}

TEST_CASE("any text survives as a template, a literal, a field's name and a comment") {
  const std::vector<std::string> pieces{"{",  "}",    "{{",   "'",  "\"", "\\",     "\n", ": ",
                                        " #", "no",   "null", "1",  "-",  "\u2028", " ",  "\t",
                                        ",",  "\x7f", "订单", "\r", "*",  "!",      "[",  "a"};
  Random random(7);
  for (int round = 0; round < 400; ++round) {
    std::string text;
    for (auto count = 1 + random.below(4); count > 0; --count) {
      text += pieces[random.below(pieces.size())];
    }
    CAPTURE(text);
    const std::string field = member_expression("{" + literal_expression(text) + ": 1}", text);
    DraftAction action{.name = "send", .request = {"POST", "/"}, .comment = text + "\nx: ["};
    action.request.json = Value::List{
        literal_template(text), "{{ " + literal_expression(text) + " }}", "{{ " + field + " }}"};
    DraftRule rule = no_server_error();
    rule.evidence = {text, std::string(100, 'x')};
    const Model model = load_draft({.actions = {action}, .rules = {rule}});
    CHECK(model.actions[0].request.json.evaluate(expr::Scope()) == Value::List{text, text, 1});
    CHECK(model.rules[0].evidence == rule.evidence);
  }
}

TEST_CASE("additions keep a model's comments and order") {
  const std::string actions = "actions:\n  ping: {request: GET /}  # Mine.\n";
  const Draft rules{.rules = {no_server_error()}};

  CHECK(added(actions + "\n# Quick.\nsearch: {seconds: 5}", rules) ==
        actions + "\nrules:\n" + rule_lines + "\n# Quick.\nsearch: {seconds: 5}\n");
  CHECK(added("rules: []  # None yet.\n" + actions, rules) ==
        "rules:  # None yet.\n" + rule_lines + actions);
  CHECK(added(actions + "rules:\n", rules) == actions + "rules:\n" + rule_lines);
  CHECK(added(actions + "rules: ~\n", rules) == actions + "rules:\n" + rule_lines);
  CHECK(added(actions + "rules:\n" + rule_lines, rules) == actions + "rules:\n" + rule_lines);

  const std::string flush =
      "rules:\n- {id: a, text: A., kind: state, scope: global, check: 'true'}\n";
  CHECK(added(flush + actions, rules).starts_with(flush + "- id: no-server-error\n  text:"));
  CHECK(added(actions + "search: {seconds: 5}\n", {.faults = {"retry"}}) ==
        actions + "search: {faults: [retry], seconds: 5}\n");
}

TEST_CASE("an action that is there can only be switched off") {
  const std::string text = "actions:\n    buy:\n        request: GET /\n";
  Draft draft{.actions = {buy()}};
  CHECK(added(text, draft) == text);
  draft.actions[0].weight = 0;
  draft.actions[0].comment = "Never accepted.";
  CHECK(added(text, draft) == text + "        # Never accepted.\n        weight: 0\n");
}

TEST_CASE("a model in one pair of braces is not rewritten") {
  CHECK_THROWS_WITH(add_to_model({"rook.yaml", "{actions: {}}"}, {.actions = {buy()}}),
                    Catch::Contains("cannot add anything to rook.yaml"));
}

}  // namespace rook::model
