#include <catch2/catch.hpp>

#include "common/random_values.h"
#include "rook/model/draft.h"
#include "rook/model/load.h"
#include "rook/support/encoding.h"
#include "rook/value/json.h"

namespace rook::model {
namespace {

Value as_templates(const Value& value) {
  if (value.is_text()) return literal_template(value.as_text());
  if (value.is_list()) {
    Value::List items;
    for (const Value& item : value.as_list())
      items.push_back(as_templates(item));
    return items;
  }
  if (!value.is_map()) return value;
  Value::Map entries;
  for (const auto& [key, member] : value.as_map())
    entries.emplace_back(literal_template(key), as_templates(member));
  return entries;
}

struct RandomModel {
  explicit RandomModel(Random& random)
      : body(Value::List{test::random_value(random), test::random_value(random)}),
        command(test::random_text(random)) {
    const Param param{.name = "pick",
                      .kind = Param::Kind::choice,
                      .choices = {test::random_value(random)},
                      .edges = {test::random_value(random)}};
    DraftAction action{.name = "send", .params = {param}, .request = {"POST", "/"}};
    action.request.json = as_templates(body);
    const Call call{.action = "send", .params = {{"pick", test::random_value(random)}}};
    draft = {.comment = test::random_text(random),
             .app = {.start = literal_template(command), .openapi = "{{name}}/api.yaml"},
             .actions = {action},
             .rules = {{.id = "small",
                        .text = test::random_text(random) + ".",
                        .scope = {"global"},
                        .check = "size(history) < 9",
                        .evidence = {test::random_text(random)}}},
             .scenarios = {{test::random_text(random), {{.calls = {call}}}}}};
  }

  Value body;
  std::string command;
  Draft draft;
};

}  // namespace

TEST_CASE("whatever a draft holds is in the model that it loads as, however the file is saved") {
  const std::vector<std::string> styles{"", "\xEF\xBB\xBF\r\n", "\xFF\xFE", "\xFE\xFF"};
  const expr::Scope no_names;
  Random random(3);
  for (int round = 0; round < 200; ++round) {
    const auto [body, command, draft] = RandomModel(random);
    const std::string text = write_model(draft);
    CAPTURE(text);
    const Model model = parse_model(decode_source("m", encode_like(text, random.pick(styles))));
    REQUIRE(to_json(model.actions[0].request.json.evaluate(no_names)) == to_json(body));
    REQUIRE(model.app.start.render(no_names) == command);
    REQUIRE(model.app.openapi.render(no_names) == draft.app.openapi);
    REQUIRE(model.actions[0].params[0].choices == draft.actions[0].params[0].choices);
    REQUIRE(model.actions[0].params[0].edges == draft.actions[0].params[0].edges);
    REQUIRE(model.rules[0].text == draft.rules[0].text);
    REQUIRE(model.rules[0].evidence == draft.rules[0].evidence);
    REQUIRE(model.scenarios[0].name == draft.scenarios[0].name);
    REQUIRE(model.scenarios[0].steps == draft.scenarios[0].steps);
  }
}

}  // namespace rook::model
