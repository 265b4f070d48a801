#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "rook/model/load.h"

namespace rook::model {
namespace {

// Stands in a case where its one error should point.
constexpr std::string_view here = "‸";

// Ends inside the action `refund`, so that a case can add keys to it, actions, or sections.
constexpr std::string_view shop_text = R"(actors:
  customer: {count: 2, setup: [{request: POST /signup, capture: {token: response.body.token}}]}
  admin:
actions:
  buy:
    actor: customer
    params: {qty: {int: [1, 5]}}
    request: POST /orders
    capture: {order: {id: response.body.id}}
  refund:
    actor: customer
    requires: {order: order, clerk: admin}
    request: POST /orders/{{ order.id }}/refunds
)";

struct Case {
  std::string text;
  std::string says;  // Part of the message or the hint.
};

std::string add(std::string_view more) {
  return fmt::format("{}{}\n", shop_text, more);
}

std::string key(std::string_view line) {
  return add(fmt::format("    {}", line));
}

std::string action(std::string_view keys) {
  return add(fmt::format("  other: {{{}}}", keys));
}

std::string with_param(std::string_view spec) {
  return key(fmt::format("params: {{n: {}}}", spec));
}

std::string rule(std::string_view kind, std::string_view scope, std::string_view check) {
  return add(fmt::format("rules:\n- id: r\n  text: T.\n  kind: {}\n  scope: {}\n  check: {}", kind,
                         scope, check));
}

std::string steps(std::string_view list) {
  return add(fmt::format("scenarios: [{{name: s, steps: [{}]}}]", list));
}

std::string actors(std::string_view roles) {
  return fmt::format("actors: {{{}}}\nactions: {{a: {{request: GET /}}}}\n", roles);
}

std::vector<Diagnostic> mistakes_in(const std::string& text) {
  try {
    parse_model({"rook.yaml", text});
  } catch (const SourceError& error) {
    return error.diagnostics();
  }
  return {};
}

std::string render(const SourceFile& file, const std::vector<Diagnostic>& diagnostics) {
  return SourceError(file, diagnostics).what();
}

void check_one_mistake_each(const std::vector<Case>& cases) {
  for (const auto& [text, says] : cases) {
    const auto offset = text.find(here);
    const SourceFile file{"rook.yaml", std::string(text).erase(offset, here.size())};
    const auto found = mistakes_in(file.text);
    INFO(text << render(file, found));
    CHECK(found.size() == 1);
    if (found.empty()) continue;
    CHECK(found.front().position == file.position_at(offset));
    CHECK_FALSE(found.front().hint.empty());
    CHECK_THAT(found.front().message + " " + found.front().hint, Catch::Contains(says));
  }
}

TEST_CASE("the traps of YAML are explained") {
  check_one_mistake_each({
      {key("ok: ‸!response.ok"), "as a tag"},
      {key("ok: ‸! response.ok"), "as a tag"},
      {key("ok: ‸!(response.ok)"), "as a tag"},
      {key("ok: ‸!response.body['a'] || true"), "as a tag"},
      {key("weight: ‸!!int many"), "as a tag"},
      {key("json: {a: ‸{{ order.id }}}"), "unquoted '{{'"},
      {key("json: {a: id-‸{{ order.id }}}"), "unquoted '{{'"},
      {key("body: ‸{{ order.id }}-x"), "unquoted '{{'"},
      {key("ok: true ? true ‸: false"), "in quotes"},
      {key("body: note‸: this"), "in quotes"},
      {key("ok: 'a‸' in ['a']"), "goes on after"},
      {key("ok: ‸[1].all(x, x > 0)"), "goes on after"},
      {key("body: \"a‸\\d\""), "double the backslash"},
      {key("body: ‸\"never closed"), "never closed"},
      {key("body: ‸'open\n    ok: 'true'"), "never closed"},
      {key("json: ‸{a: 1\n    weight: 2"), "not closed"},
      {key("json: {a: ‸“{{ order.id }}”}"), "curly"},
      {key("expect: ‸“refused”"), "curly"},
      {key("json: [‸“a, b”]"), "curly"},
      {key("body: ‸‘it’s’"), "curly"},
      {key("body:‸\u00a0text"), "no-break space"},
      {"‸```yaml\n" + add("```"), "Markdown"},
      {add("‸<<<<<<< HEAD\n    weight: 2\n=======\n>>>>>>> other"), "conflict"},
      {key("capture: {‸True: {id: '1'}}"), "hides a name"},
      {add("app: {ready: '/{{ ‸actor }}'}"), "unknown name"},
      {add("app: {base_path: ‸'v{{ env.V }}'}"), "start it with '/'"},
      {key("json: ‸*missing"), "no anchor"},
      {key("json: &a [‸*a]"), "its own anchor"},
      {key("<<: ‸7"), "merges a map"},
      {key("‸actor: admin"), "given twice"},
      {key("json: ‸.inf"), "not a number that rook can hold"},
      {key("json: {‸[1]: 2}"), "a key must be text"},
      {action("request: GET /a‸?b=1"), "in quotes"},
      {action("request: GET /, body: one, ‸two"), "with a comma"},
      {add("     ‸weight: 2"), "indentation"},
      {add("   ‸weight: 2"), "indentation"},
      {add("‸\tweight: 2"), "a tab"},
      {add("‸---\nrules: []"), "second YAML document"},
      {"‸", "empty"},
      {"‸- a\n", "expected a map"},
  });
}

TEST_CASE("an error points inside a scalar of any style") {
  check_one_mistake_each({
      {key("body: é {{ ‸nope }}"), "unknown name"},
      {key("body: \"\\u00e9\\t\\\"\\x20{{ ‸nope }}\""), "unknown name"},
      {key("body: 'it''s {{ ‸nope }}'"), "unknown name"},
      {key("body: \"a\\\n      b\n\n      {{ ‸nope }}\""), "unknown name"},
      {key("body: &anchor !!str a {{ ‸nope }}"), "unknown name"},
      {key("body: |+ # note\n      a\n\n        # b {{ order.‸nope }}\n"), "no 'nope'"},
      {key("ok: >-\n      true &&\n      1 ‸= 1"), "'=='"},
      {key("ok: true &&\n      ‸nope"), "unknown name"},
      {key("ok: \"1 +‸\""), "expected"},
      {key("body: a ‸{{ order.id"), "never closed"},
      {action("request: \"GET   /{{ ‸nope }}\""), "unknown name"},
  });
}

TEST_CASE("a wrong shape or value is refused") {
  check_one_mistake_each({
      {add("version: ‸2\nplugins: []"), "too new"},
      {add("version: ‸'1'"), "version: 1"},
      {add("‸rulez: []"), "did you mean 'rules'?"},
      {"‸version: 1\n", "missing key 'actions'"},
      {"actions: ‸{}\n", "no actions"},
      {add("  ‸other: {weight: 1}"), "missing key 'request'"},
      {add("  ‸any: {request: GET /}"), "cannot be called 'any'"},
      {action("‸reqest: GET /"), "did you mean 'request'?"},
      {action("request: ‸/orders"), "a method"},
      {action("request: ‸get /orders"), "capitals"},
      {action("request: GET ‸orders"), "start with '/'"},
      {action("request: GET ‸http://localhost/a"), "whole URL"},
      {key("json: 1\n    ‸form: {a: 1}"), "cannot go with 'json'"},
      {key("body: ‸{a: 1}"), "write 'json'"},
      {key("headers: {‸Bad Name: a}"), "header name"},
      {key("headers: {A: ‸\"a\\r\\nB: c\"}"), "line break"},
      {key("multipart: {‸f: {filename: a}}"), "missing key 'content'"},
      {key("parallel: ‸no"), "true or false"},
      {key("weight: ‸-1"), "from 0"},
      {key("weight: ‸\"1\""), "a number"},
      {key("capture: {‸id: response.body.id}"), "not a single value"},
      {key("capture: {r: {‸_name: '1'}}"), "itself"},
      {key("ok: \"‸{{ response.ok }}\""), "bare expression"},
      {with_param("{int: ‸[2, 1]}"), "backwards"},
      {with_param("{int: ‸[1]}"), "two numbers"},
      {with_param("{decimal: ‸[0.001, 0.009]}"), "no multiple of 0.01"},
      {with_param("{int: [1, 2], ‸places: 1}"), "only with 'decimal'"},
      {with_param("{text: [‸-1, 2]}"), "from 0"},
      {with_param("{choice: ‸[]}"), "nothing to choose"},
      {key("params: {‸n: {edges: [1]}}"), "has no values"},
      {add("app: {ready: ‸health}"), "start it with '/'"},
      {add("app: {reset: ‸reboot}"), "'restart' or a request"},
      {add("state: {order: {request: GET /, select: '1', ‸fields: {a: '1'}}}"), "cannot go with"},
      {add("search: {faults: [‸reboot]}"), "unknown fault"},
      {add("search: {seconds: ‸0}"), "above 0"},
      {add("search: {max_steps: ‸1.5}"), "whole number"},
      {rule("‸stat", "order", "order.id > 0"), "did you mean 'state'?"},
      {rule("builtin", "any", "‸serialisable"), "did you mean 'serializable'?"},
  });
}

TEST_CASE("declarations must be usable and distinct") {
  check_one_mistake_each({
      {actors("‸shop-admin: {}"), "no identifier"},
      {actors("‸actor: {}"), "hides"},
      {actors("‸global: {}"), "scope"},
      {actors("user: {count: 11}, ‸user1: {count: 2}"), "'user11'"},
      {actors("user1: {}, ‸user: {}"), "'user1'"},
      {key("capture: {‸in: {}}"), "hides"},
      {key("capture: {‸admin: {}}"), "is a role"},
      {action("request: GET /, requires: {‸params: order}"), "hides"},
      {action("request: GET /, requires: {o: ‸ordr}"), "did you mean 'order'?"},
      {action("request: GET /, actor: [admin, ‸clerk]"), "unknown role"},
      {add("state: {‸stock: {request: GET /stock}}"), "no rule uses it"},
      {add("state:\n  ‸sale:\n    request: GET /{{ order.id }}"), "did you mean 'order'?"},
      {rule("state", "‸basket", "basket.size > 0"), "nothing captures"},
      {rule("state", "‸any", "true"), "kind: step"},
      {rule("step", "‸order", "order.id > 0"), "only a state rule"},
      {rule("step", "[buy, ‸refnd]", "true"), "did you mean 'refund'?"},
      {rule("step", "buy", "true\n- {id: ‸r, text: T., kind: step, scope: buy, check: true}"),
       "is taken"},
      {key("expect: refused\n"
           "rules: [{id: ‸refund-is-refused, text: T., kind: step, scope: buy, check: true}]"),
       "expect: refused"},
  });
}

TEST_CASE("each place sees only its own names") {
  check_one_mistake_each({
      {add("app: {start: 'run {{ ‸unique.step }}'}"), "unknown name"},
      {add("app: {reset: 'POST /{{ ‸actor.id }}'}"), "unknown name"},
      {actors("a: {setup: [{request: 'GET /{{ ‸params.n }}'}]}"), "unknown name"},
      {actors("a: {setup: [{request: 'GET /{{ actor.‸id }}', capture: {id: '1'}}]}"), "set-up"},
      {actors("a: {headers: {A: '{{ actor.‸token }}'}}"), "no 'token'"},
      {key("body: '{{ ‸response.text }}'"), "unknown name"},
      {key("body: '{{ unique.‸id }}'"), "no 'id'"},
      {key("body: '{{ params.‸qty }}'"), "no 'qty'"},
      {key("body: '{{ clerk.‸token }}'"), "no 'token'"},
      {key("body: '{{ order.‸_role }}'"), "no '_role'"},
      {key("json: {'{{ ‸all.order }}': 1}"), "unknown name"},
      {key("ok: response.‸json.done"), "response.body"},
      {key("ok: response.headers['‸Location'] != ''"), "lower case"},
      {action("request: 'GET /{{ actor.‸token }}'"), "anonymous"},
      {action("request: GET /, requires: {a: {type: order, where: ‸later.id > 0}, later: order}"),
       "those before it"},
      {action("request: GET /, requires: {a: {type: order, where: ‸env.A == ''}}"), "'env'"},
      {add("state: {order: {request: 'GET /{{ order.‸number }}'}}"), "first request"},
      {rule("state", "order", "‸actor == null"), "unknown name"},
      {rule("state", "global", "‸order.id > 0"), "unknown name"},
      {rule("state", "global", "size(all.‸orders) > 0"), "did you mean 'order'?"},
      {rule("state", "global", "state.‸stok > 0\nstate: {stock: {request: GET /}}"), "'stock'?"},
      {rule("state", "order", "order.‸b > 0\nstate: {order: {request: GET /, fields: {a: '1'}}}"),
       "no 'b'"},
      {rule("step", "buy", "before.‸order.id > 0"), "no 'order'"},
      {rule("step", "refund", "before.order.‸paid > 0"), "no 'paid'"},
      {rule("step", "refund", "params.‸qty > 0"), "no 'qty'"},
      {rule("step", "any", "‸env.A == ''"), "unknown name"},
      {rule("step", "any", "‸no_server_error"), "kind: builtin"},
  });
}

TEST_CASE("a scenario must fit the actions") {
  check_one_mistake_each({
      {steps("‸by"), "did you mean 'buy'?"},
      {steps("{action: buy, actor: ‸customer3}"), "no actor of 'buy'"},
      {steps("{action: buy, actor: ‸admin}"), "customer1, customer2"},
      {steps("{action: buy, params: {‸qyt: 1}}"), "did you mean 'qty'?"},
      {steps("{action: refund, refs: {‸item: order1}}"), "requires no 'item'"},
      {steps("{action: refund, refs: {‸clerk: customer1}}"), "role 'admin'"},
      {steps("{action: buy, captures: {‸item: item1}}"), "captures no 'item'"},
      {steps("{parallel: ‸[buy]}"), "2 to 4"},
      {steps("{parallel: ‸[buy, buy, buy, buy, buy]}"), "2 to 4"},
      {steps("{‸paralel: [buy, buy]}"), "did you mean 'parallel'?"},
      {steps("{parallel: [buy, buy], offsets_us: ‸[1]}"), "one for each"},
      {steps("buy, {fault: ‸retry}"), "idempotent"},
      {key("parallel: false\nscenarios: [{steps: [{parallel: [buy, ‸refund]}]}]"), "cannot be in"},
  });
}

TEST_CASE("a mistake is not reported again through what depends on it") {
  check_one_mistake_each({
      {key("‸parms: {n: {int: [1, 2]}}\n    body: '{{ params.n }}'"), "unknown key"},
      {key("params: ‸[n]\n    body: '{{ params.n }}'"), "expected a map"},
      {key("params: {n: ‸7}\n    body: '{{ params.n }}'"), "expected a map"},
      {action("requires: {a: ‸cart}, request: 'GET /{{ a.id }}'"), "nothing captures"},
      {key("body: &b '{{ ‸nope }}'\n  other: {request: GET /, body: *b}"), "unknown name"},
      {key("ok: ‸nope > 0 && nope < 9"), "unknown name"},
      {rule("state", "global", "state.stock ‸= 1\nstate: {stock: {request: GET /}}"), "'=='"},
  });
}

TEST_CASE("what the format allows is accepted") {
  const std::vector<std::string> models{
      "actions: {a: {request: GET /}}",
      "---\napp:\nactors:\nrules:\nactions: {a-b.c: {request: GET /, params: }}\n...\n",
      actors("user: {}, user2: , x-note: [1]"),
      add("  x-draft: 7\nstate: {x-draft: 7}"),
      key("capture: {date: {id: '1'}, size: , any: {_id: '1'}}"),
      key("ok: response.ok && response.text != '{{'"),
      key("ok: True"),
      "---\n# A heading.\n---\n" + add("---\n---"),
      add("app: {ready: '{{ env.A }}', image: '{{ env.B }}', openapi: '{{ env.C }}.json'}"),
      key("body: 5\u00a0€"),
      key("body: “quoted” in a word processor"),
      key("body: '{{ has(params.n) ? params.n : 0 }}'"),
      action("request: 'GET {{ env.LINK }}'"),
      add("state: {customer: {request: 'GET /{{ customer.token }}/{{ actor.token }}'}}"),
      add("state: {order: [{request: 'GET /{{ actor.token }}'}, {request: 'GET /{{ order.x }}'}]}"),
      rule("state", "customer", "customer._role == 'customer' && all.admin.all(a, a.x)"),
      rule("state", "global", "size(state) > 0\nstate: {stock: {request: GET /}}"),
      rule("step", "buy", "before.state.s > 0\n  status: rejected\nstate: {s: {request: GET /}}"),
      rule("step", "any", "params.qty > 0 && before.clerk._name != action && size(history) > 0"),
      rule("builtin", "any", "durable\n  when: null"),
  };
  for (const auto& text : models) {
    INFO(text);
    CHECK(render({"rook.yaml", text}, mistakes_in(text)).empty());
  }
}

TEST_CASE("independent mistakes come at once, in the order of the file") {
  std::vector<int> lines;
  for (const auto& mistake :
       mistakes_in("search: {replays: 0}\n"
                   "rules: [{id: a, text: b, kind: step, scope: c, check: d}]\n"
                   "actions:\n"
                   "  a: {request: 'GET /{{ b }}', ok: !c }\n"
                   "app: {strat: a}\n")) {
    lines.push_back(mistake.position.line);
  }
  CHECK(lines == std::vector{1, 2, 4, 4, 5});
}

TEST_CASE("a hostile file is refused within bounds") {
  std::string bomb = "x-0: &a0 [1, 1]\n";
  std::string chain = "x-0: &a0 [1]\n";
  std::string many = "actions: {a: {request: GET /}}\n";
  for (int level = 1; level < 200; ++level) {
    bomb += fmt::format("x-{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
    chain += fmt::format("x-{0}: &a{0} [*a{1}]\n", level, level - 1);
    many += fmt::format("unknown{}: 1\n", level);
  }
  const auto last_message = [](const std::string& text) {
    const auto found = mistakes_in(text);
    return found.empty() ? "" : found.back().message;
  };
  CHECK_THAT(last_message(bomb), Catch::Contains("too large"));
  CHECK_THAT(last_message(chain), Catch::Contains("too deeply"));
  CHECK_THAT(last_message(std::string(5000, '[')), Catch::Contains("too deeply"));
  CHECK_THAT(last_message(","), Catch::Contains("not valid YAML"));
  CHECK(last_message(many) == "and 149 more mistakes");
}

}  // namespace
}  // namespace rook::model
