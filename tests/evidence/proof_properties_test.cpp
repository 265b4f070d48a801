#include <catch2/catch.hpp>

#include "common/fake_shop.h"
#include "rook/evidence/proof.h"
#include "rook/support/random.h"

namespace rook::evidence {
namespace {

// Each is broken by fewer steps than `within-paid`, and so would lure a careless shrinker away.
constexpr const char* easier_rules = R"(
  - {id: cheap, text: t, kind: state, scope: order, check: order.paid < 10}
  - {id: final-sale, text: t, kind: state, scope: order, check: order.refunded == 0}
)";

bool breaks_rule(test::ShopRig& rig, const model::Sequence& steps, const model::Rule* rule) {
  return !rig.executor.run(steps, {rig.model, {rule}}).breaks.empty();
}

Counterexample prove_steps(test::ShopRig& rig, const model::Sequence& steps,
                           const model::Rule* rule) {
  engine::Trace trace;
  for (int run = 0; run < 1000 && trace.breaks.empty(); ++run) {
    trace = rig.executor.run(steps, {rig.model, {rule}});
  }
  REQUIRE(trace.breaks.size() == 1);
  const Proof proof = prove(rig.executor, {.trace = trace, .broken = trace.breaks.front()},
                            [](std::size_t /*steps*/) {});
  REQUIRE(proof.counterexample.has_value());
  return *proof.counterexample;
}

TEST_CASE("steps that break several rules shrink, for each, to the least that breaks that rule") {
  const auto seed = GENERATE(range<std::uint64_t>(0, 10));
  const auto [id, fewest_steps] = GENERATE(
      table<const char*, std::size_t>({{"cheap", 2}, {"final-sale", 3}, {"within-paid", 4}}));
  Random random(seed);
  const int price = 10 + static_cast<int>(random.below(400));
  std::vector<int> amounts(2 + random.below(5));
  for (int& amount : amounts) {
    amount = price - static_cast<int>(random.below(4));
  }
  test::ShopRig rig({.forgets_refunds = true}, easier_rules);

  const Counterexample shrunk =
      prove_steps(rig, test::buy_and_refund(price, amounts), rig.rule(id));
  CAPTURE(seed, id, test::outline(shrunk.steps));
  CHECK(shrunk.steps.size() == fewest_steps);
  CHECK(breaks_rule(rig, shrunk.steps, rig.rule(id)));
}

TEST_CASE("a race that is often lost while shrinking still loses every needless step") {
  const auto seed = GENERATE(range<std::uint64_t>(0, 60));
  test::ShopRig rig({.races_on_refunds = true, .race_chance_without_offsets = 0.6, .seed = seed});
  model::Sequence steps = test::buy_and_refund(7, {7});
  steps.back().kind = model::Step::Kind::parallel;
  steps.back().calls.push_back(steps.back().calls.front());
  for (const char* needless : {"order2", "order3", "order4"}) {
    model::Step purchase = steps[1];
    purchase.calls.front().captures = {{"order", needless}};
    steps.insert(steps.begin() + 1, purchase);
  }

  const Counterexample shrunk = prove_steps(rig, steps, rig.rule("within-paid"));
  CAPTURE(seed, test::outline(shrunk.steps));
  CHECK(shrunk.steps.size() == 3);
  CHECK(shrunk.is_minimal == true);
}

}  // namespace
}  // namespace rook::evidence
