#include <catch2/catch.hpp>

#include "common/fake_shop.h"
#include "common/temp_dir.h"
#include "rook/evidence/proof.h"
#include "rook/evidence/replay.h"
#include "rook/evidence/store.h"
#include "rook/support/files.h"

namespace rook::evidence {
namespace {

using test::ShopRig;
using Lines = std::vector<std::string>;

Counterexample find_and_prove(ShopRig& rig, std::uint64_t seed = 1) {
  std::optional<Counterexample> found;
  const search::Hooks hooks{.judge = [&](engine::Executor& executor, const auto& suspect) {
    Proof proof = prove(executor, suspect, [](std::size_t /*steps*/) {});
    found = std::move(proof.counterexample);
    return proof.ruling;
  }};
  search::search(rig.context, rig.target, {rig.rule("within-paid")},
                 {.seed = seed, .sequences = 5000, .seconds = 600}, hooks);
  REQUIRE(found.has_value());
  return *found;
}

Counterexample double_refund() {
  ShopRig rig({.forgets_refunds = true});
  return find_and_prove(rig);
}

Replay replay_on(test::FakeShop::Bugs bugs, const Counterexample& stored) {
  ShopRig rig(bugs);
  return replay(rig.context, rig.target, stored, {});
}

TEST_CASE("every seed ends in the same minimal counterexample") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 11));
  ShopRig rig({.forgets_refunds = true});
  const Counterexample found = find_and_prove(rig, seed);
  CHECK(test::outline(found.steps) == Lines{"create_product price=1", "buy product1 qty=1",
                                            "refund order1 amount=1", "refund order1 amount=1"});
  CHECK(found.times_broken == 10);
  CHECK(found.is_minimal == true);
}

TEST_CASE("a race keeps its group and loses the rest") {
  const auto seed = GENERATE(range<std::uint64_t>(1, 6));
  ShopRig rig({.races_on_refunds = true});
  CHECK(test::outline(find_and_prove(rig, seed).steps) ==
        Lines{"create_product price=1", "buy product1 qty=1",
              "refund order1 amount=1 & refund order1 amount=1"});
}

TEST_CASE("a race whose replays were never counted is not passed off as sure") {
  ShopRig rig({.races_on_refunds = true});
  model::Sequence steps = test::buy_and_refund(7, {7});
  steps.back().kind = model::Step::Kind::parallel;
  steps.back().calls.push_back(steps.back().calls.front());
  const engine::Trace trace = rig.executor.run(steps, {rig.model, {rig.rule("within-paid")}});
  REQUIRE(trace.breaks.size() == 1);

  int reports = 0;
  const auto lose_the_app = [&](std::size_t /*steps*/) {
    if (++reports == 2) throw Error("the app is gone");
  };
  const Proof proof =
      prove(rig.executor, {.trace = trace, .broken = trace.breaks.front()}, lose_the_app);
  REQUIRE(proof.counterexample.has_value());
  CHECK(proof.counterexample->times_run == 1);
  CHECK(proof.counterexample->is_flaky);
  CHECK(proof.counterexample->is_minimal == false);
}

TEST_CASE("a replay tells a bug from a fix, and a fix from a feature that is off") {
  const Counterexample stored = double_refund();
  CHECK(replay_on({.forgets_refunds = true}, stored).times_broken == 10);

  const Replay fixed = replay_on({}, stored);
  CHECK(fixed.verdict == Replay::Verdict::held);
  CHECK(fixed.refused_step == 3);
  CHECK(fixed.sequences_around == 0);

  const Replay off = replay_on({.refuses_refunds = true}, stored);
  REQUIRE(off.verdict == Replay::Verdict::proves_nothing);
  CHECK_THAT(off.reason->what(), Catch::StartsWith("'refund' was never accepted"));
}

TEST_CASE("a counterexample survives a round trip") {
  ShopRig rig({.races_on_refunds = true});
  Counterexample found = find_and_prove(rig);
  found.id = "cx_007";
  found.steps.back().offsets_us = {0, 200};
  const std::string text = serialise(found);
  CHECK(serialise(parse_counterexample({"cx.json", text}, &rig.model)) == text);
}

TEST_CASE("the store takes the next number, and never saves a finding twice") {
  const test::TempDir repo;
  const Store store(repo.path());
  write_file(repo / "rook/counterexamples/cx_004.json", "damaged");
  Counterexample found = double_refund();
  CHECK(store.save(found).is_new);
  CHECK(found.id == "cx_005");

  found.seed = 99;
  CHECK_FALSE(store.save(found).is_new);
  found.steps.pop_back();
  found.violated_at_step = 2;
  CHECK(store.save(found).file.filename() == "cx_006.json");
  CHECK(read_file(repo / "rook/counterexamples/cx_004.json") == "damaged");
}

TEST_CASE("a flaky counterexample is replayed until it would have shown") {
  CHECK(Counterexample{.times_broken = 10, .times_run = 10}.replays_to_be_sure() == 10);
  CHECK(Counterexample{.times_broken = 9, .times_run = 10}.replays_to_be_sure() == 10);
  CHECK(Counterexample{.times_broken = 1, .times_run = 10}.replays_to_be_sure() == 66);
}

TEST_CASE("what was observed is redacted first and then cut") {
  const model::Rule rule;
  Secrets secrets;
  secrets.add("hunter2hunter2");
  const Value::Map order{{"note", std::string(995, 'x') + "hunter2hunter2"},
                         {"items", Value::List(60, Value(1))}};
  const engine::Break broken{.rule = &rule, .observed = Value::Map{{"order", order}}};
  const std::string observed = to_json(describe_break({}, broken, secrets).observed);
  CHECK_THAT(observed, !Catch::Contains("hunt"));
  CHECK_THAT(observed, Catch::Contains("… [cut]") && Catch::Contains("[cut: 10 more]"));
}

}  // namespace
}  // namespace rook::evidence
