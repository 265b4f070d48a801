#include "rook/search/search.h"

#include <catch2/catch.hpp>

#include "common/fake_shop.h"
#include "planning/spare_types.h"
#include "rook/search/recording.h"

namespace rook::search {
namespace {

using test::ShopRig;

struct Hunt {
  Result result;
  std::vector<std::string> steps;  // Of the first break, as it was found.
};

Hunt hunt(ShopRig& rig, const char* rule, Settings settings) {
  Hunt hunt;
  const Hooks hooks{.judge = [&](engine::Executor& /*executor*/, const Suspect& suspect) {
    hunt.steps = test::outline(suspect.trace.sequence(suspect.broken.step));
    return Ruling::proven;
  }};
  settings.seconds = 600;
  hunt.result = search(rig.context, rig.target, {rig.rule(rule)}, settings, hooks);
  return hunt;
}

std::vector<std::size_t> counts_of(const Result& result) {
  std::vector<std::size_t> counts{result.steps, result.rules.front().checks};
  for (const ActionTally& action : result.actions) {
    counts.insert(counts.end(), {action.accepted, action.refused});
  }
  return counts;
}

TEST_CASE("one seed finds the same break with any number of workers") {
  const std::uint64_t seed = GENERATE(1, 2, 3, 4, 5);
  ShopRig alone({.forgets_refunds = true});
  ShopRig crowded({.forgets_refunds = true});
  const Hunt one = hunt(alone, "within-paid", {.seed = seed, .sequences = 2000, .workers = 1});
  const Hunt many = hunt(crowded, "within-paid", {.seed = seed, .sequences = 2000, .workers = 9});
  REQUIRE(one.result.rules.front().broken);
  CHECK(one.steps == many.steps);
  CHECK(one.result.effort.sequences == many.result.effort.sequences);
}

TEST_CASE("ids and counters, which depend on the other workers, do not steer the search") {
  ShopRig alone;
  ShopRig crowded;
  const Hunt one = hunt(alone, "within-paid", {.seed = 1, .sequences = 300, .workers = 1});
  const Hunt many = hunt(crowded, "within-paid", {.seed = 1, .sequences = 300, .workers = 9});
  CHECK(one.result.effort.sequences == 300);
  CHECK(counts_of(one.result) == counts_of(many.result));
}

TEST_CASE("the search forms the group that shows a race, with no rule written for it") {
  const std::uint64_t seed = GENERATE(1, 2, 3);
  ShopRig rig({.races_on_refunds = true});
  const Hunt found = hunt(rig, "serial", {.seed = seed, .sequences = 2000, .workers = 2});
  REQUIRE(found.result.rules.front().broken);
  CHECK_THAT(found.steps.back(), Catch::Matches("refund .* & refund .*"));
}

TEST_CASE("a correct app raises no alarm, with any guidance") {
  const char* guidance = GENERATE("on", "off", "no-corpus,no-values");
  const char* rule = GENERATE("within-paid", "untouched", "serial");
  ShopRig rig;
  const Hunt found = hunt(rig, rule, {.sequences = 100, .guidance = parse_guidance(guidance)});
  CHECK_FALSE(found.result.rules.front().broken);
  CHECK(found.result.rules.front().checks > 0);
  CHECK(found.result.inconclusive == 0);
}

TEST_CASE("a starting point runs first") {
  ShopRig rig({.forgets_refunds = true});
  const auto steps = test::buy_and_refund(321, {200, 199});
  const Hunt found = hunt(rig, "within-paid", {.sequences = 100, .starting_points = {steps}});
  CHECK(found.result.effort.sequences == 1);
  CHECK(found.steps == test::outline(steps));
}

TEST_CASE("a rule that never evaluates ends the search early") {
  ShopRig rig;
  const Hunt found = hunt(rig, "misspelt", {.sequences = 100000});
  CHECK(found.result.rules.front().error.has_value());
  CHECK(found.result.effort.sequences < 100);
}

TEST_CASE("a recording keeps what was seen after each step") {
  ShopRig rig;
  const Settings settings{
      .sequences = 30, .seconds = 600, .starting_points = {test::buy_and_refund(10, {4, 7})}};
  const auto recordings = record(rig.context, rig.target, settings);
  REQUIRE(recordings.size() == 30);
  const auto& steps = recordings.front().steps;
  REQUIRE(steps.size() == 4);
  CHECK(*steps[1].entities.back().value.find("refunded") == Value(0));
  CHECK(*steps[2].entities.back().value.find("refunded") == Value(4));
  CHECK(*steps[3].responses.front().find("status") == Value(400));
}

TEST_CASE("a recording reads all of `state`, and goes on after a capture that fails") {
  const model::Model model = model::parse_model({"shop.yaml", R"(
actions:
  create:
    request: POST /products/0/5
    capture: {product: {id: response.body.id}}
  buy:
    requires: {product: product}
    request: POST /buy/{{ product.id }}/1
    capture: {order: {id: response.body.misspelt}}
state:
  latest:
    request: GET /products/0/1
rules:
  - {id: counted, text: t, kind: state, scope: global, check: state.latest.id >= 0}
)"});
  engine::Context context(model, {}, false);
  engine::Target target(std::make_unique<test::FakeShop>(test::FakeShop::Bugs{}));
  const auto recordings = record(context, target, {.sequences = 20, .seconds = 600});
  REQUIRE(recordings.size() == 20);
  CHECK(recordings.front().steps.at(0).state.find("latest") != nullptr);
  CHECK(std::ranges::any_of(recordings, [](const Recording& recording) {
    return recording.stop && recording.stop->cause == engine::Stop::Cause::model_error;
  }));
}

TEST_CASE("a type is spare only if no rule, template or `where` uses its readings") {
  const model::Model model = model::parse_model({"post.yaml", R"(
actions:
  make:
    request: POST /all
    capture:
      box: {id: response.body.id}
      van: {id: response.body.id}
      label: {id: response.body.id, version: response.body.version}
      depot: {id: response.body.id}
  load:
    requires: {parcel: box, van: van, label: label, depot: {type: depot, where: depot.open}}
    request: POST /load/{{ parcel.id }}/{{ van.id }}/{{ label.version }}
state:
  box: {request: "GET /boxes/{{ box.id }}"}
  van: {request: "GET /vans/{{ van.id }}"}
  label: {request: "GET /labels/{{ label.id }}"}
  depot: {request: "GET /depots/{{ depot.id }}"}
rules:
  - {id: reply, text: t, kind: step, scope: load, check: response.ok}
  - {id: scope, text: t, kind: state, scope: van, check: "true"}
  - {id: alias, text: t, kind: step, scope: load, check: before.parcel.weight > 0}
  - {id: every, text: t, kind: state, scope: global, check: size(all.van) < 9}
  - {id: past, text: t, kind: state, scope: global, check: size(history) < 9}
  - {id: errors, text: t, kind: builtin, scope: any, check: no_server_error}
)"});
  using Types = std::set<std::string>;
  const auto spare_for = [&](const char* id) {
    return find_spare_types(model, {model.find_rule(id)});
  };
  CHECK(spare_for("reply") == Types{"box", "van"});
  CHECK(spare_for("scope") == Types{"box"});
  CHECK(spare_for("alias") == Types{"van"});
  CHECK(spare_for("every") == Types{"box"});
  CHECK(spare_for("past").empty());
  CHECK(spare_for("errors").empty());
  CHECK(find_spare_types(model, {}).empty());
}

TEST_CASE("guidance is parsed") {
  CHECK_FALSE(parse_guidance("off").corpus);
  CHECK_FALSE(parse_guidance("no-values,no-focus").focus);
  CHECK(parse_guidance("no-values,no-focus").corpus);
  CHECK_THROWS_WITH(parse_guidance("no-swarn"), "--guidance does not take 'no-swarn'");
}

}  // namespace
}  // namespace rook::search
