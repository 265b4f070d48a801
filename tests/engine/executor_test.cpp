#include <catch2/catch.hpp>

#include "common/fake_shop.h"
#include "leaves.h"

namespace rook::engine {
namespace {

using test::buy_and_refund;
using test::ShopRig;
using Names = std::vector<std::string>;

Trace run(ShopRig& rig, const model::Sequence& steps, const char* rule, RunOptions options = {}) {
  return rig.executor.run(steps, RuleSet(rig.model, {rig.rule(rule)}), options);
}

model::Sequence two_refunds_at_once() {
  model::Sequence steps = buy_and_refund(1, {1});
  steps.back().kind = model::Step::Kind::parallel;
  steps.back().calls.push_back(steps.back().calls.front());
  return steps;
}

Names differing_fields(const char* left, const char* right, const Names& ignore = {}) {
  const model::Reader reader{.ignore = ignore};
  std::vector<Difference> differences;
  compare_leaves({.type = "order", .name = "order1", .reader = &reader}, *try_parse_json(left),
                 *try_parse_json(right), differences);
  Names fields;
  for (const Difference& difference : differences) {
    fields.push_back(difference.field);
  }
  return fields;
}

TEST_CASE("a rule is checked after every step, and breaks at the first that makes it false") {
  ShopRig rig({.forgets_refunds = true});
  const Trace trace = run(rig, buy_and_refund(5, {3, 3, 3}), "within-paid");
  REQUIRE(trace.verdict() == Verdict::broken);
  CHECK(trace.breaks.front().step == 3);
  CHECK(trace.breaks.front().explanation == "order.refunded = 6 > order.paid = 5");
  CHECK(trace.checks.at(rig.rule("within-paid")) == 3);
}

TEST_CASE("a refusal is an ordinary step") {
  ShopRig rig;
  const Trace trace = run(rig, buy_and_refund(5, {3, 3, 2}), "within-paid");
  CHECK(trace.verdict() == Verdict::held);
  CHECK(trace.steps[3].all(Outcome::refused));
  CHECK(trace.steps[4].all(Outcome::accepted));
}

TEST_CASE("a rule that cannot be evaluated neither holds nor breaks") {
  ShopRig rig;
  const Trace trace = run(rig, buy_and_refund(5, {}), "misspelt");
  REQUIRE(trace.verdict() == Verdict::rule_error);
  CHECK_THAT(trace.rule_errors.front().hint, Catch::Contains("refunded"));
}

TEST_CASE("steps that need a refused capture are skipped") {
  ShopRig rig;
  model::Sequence steps = buy_and_refund(5, {1});
  steps[1].calls.front().params = {{"qty", 0}};
  CHECK(run(rig, steps, "within-paid").steps.size() == 2);
}

TEST_CASE("`owner` holds in a search but not in a replay") {
  ShopRig rig;
  model::Sequence steps = buy_and_refund(5, {1});
  steps.back().calls.front().actor = "customer2";
  CHECK(run(rig, steps, "within-paid").steps.size() == 2);
  CHECK(run(rig, steps, "within-paid", {.replay = true}).steps.size() == 3);
}

TEST_CASE("a counter that every reading raises is learned, not blamed on a refusal") {
  ShopRig rig;
  const Trace trace = run(rig, buy_and_refund(1, {2}), "untouched");
  CHECK(trace.verdict() == Verdict::held);
  CHECK(trace.checks.at(rig.rule("untouched")) == 1);
  CHECK(rig.context.unstable.list_for(model::Builtin::durable) == Names{"order.views"});
}

TEST_CASE("what a sequence learns beside others is not skipped for all") {
  ShopRig rig;
  const Trace trace = run(rig, buy_and_refund(1, {2}), "untouched", {.alone = false});
  CHECK(trace.verdict() == Verdict::held);
  CHECK(trace.unsettled_fields == Names{"order.views"});
  CHECK(rig.context.unstable.list_for(model::Builtin::durable).empty());
}

TEST_CASE("serializable sets a group against its serial orders") {
  ShopRig correct;
  const Trace held = run(correct, two_refunds_at_once(), "serial");
  CHECK(held.verdict() == Verdict::held);
  CHECK(held.checks.at(correct.rule("serial")) == 1);

  ShopRig racy({.races_on_refunds = true});
  const Trace broken = run(racy, two_refunds_at_once(), "serial");
  REQUIRE(broken.verdict() == Verdict::broken);
  // The two orders of identical members are one.
  CHECK(to_json(broken.breaks.front().observed) ==
        R"({"together":{"accepted":[true,true],"order1.refunded":2},)"
        R"("one_at_a_time":[{"order":[0,1],"accepted":[true,false],"order1.refunded":1}]})");
}

TEST_CASE("serializable compares an entity whatever the steps call it") {
  // As in a sequence from which the shrinker has dropped the first order.
  model::Sequence steps = two_refunds_at_once();
  steps[1].calls.front().captures = {{"order", "order2"}};
  for (model::Call& refund : steps.back().calls) {
    refund.refs = {{"order", "order2"}};
  }
  const bool replay = GENERATE(false, true);
  ShopRig racy({.races_on_refunds = true});
  const Trace trace = run(racy, steps, "serial", {.replay = replay});
  REQUIRE(trace.verdict() == Verdict::broken);
  CHECK_THAT(to_json(trace.breaks.front().observed),
             Catch::Contains(replay ? "order2.refunded" : "order1.refunded"));
}

TEST_CASE("entities are compared leaf by leaf") {
  CHECK(differing_fields(R"({"a":1,"b":{"c":[{"d":1}]}})", R"({"a":1,"b":{"c":[{"d":2},3]}})") ==
        Names{"order.b.c.size()", "order.b.c[].d"});
  CHECK(differing_fields(R"({"a":1})", R"({"a":1,"b":null})") == Names{"order.b"});
  CHECK(differing_fields(R"({"votes":{"17":1}})", R"({"votes":{"18":1}})") ==
        Names{"order.votes.*", "order.votes.*"});
  CHECK(differing_fields(R"({"at":1,"b":{"c":1,"d":1}})", R"({"at":2,"b":{"c":2,"d":2}})",
                         {"at", "b.c"}) == Names{"order.b.d"});
}

TEST_CASE("times are told from other values") {
  for (const char* time : {"1798200000", "1798200000123", R"("2026-01-31T12:00:00Z")"}) {
    CHECK(looks_like_time(*try_parse_json(time)));
  }
  for (const char* other : {"500000", "0", R"("3456e412")", R"("paid")", R"("a:b")", "null"}) {
    CHECK_FALSE(looks_like_time(*try_parse_json(other)));
  }
}

}  // namespace
}  // namespace rook::engine
