#include <algorithm>
#include <catch2/catch.hpp>

#include "common/random_values.h"
#include "rook/evidence/counterexample.h"
#include "rook/evidence/manifest.h"
#include "rook/evidence/witness.h"

namespace rook::evidence {
namespace {

using test::random_text;
using test::random_value;

model::Call random_call(Random& random) {
  model::Call call{.action = random_text(random),
                   .params = {{random_text(random), random_value(random)}},
                   .refs = {{random_text(random), random_text(random)}},
                   .ok = random.chance(0.5)};
  if (random.chance(0.5)) call.actor = random_text(random);
  if (random.chance(0.5)) call.captures = {{random_text(random), random_text(random)}};
  if (random.chance(0.8)) call.status = static_cast<int>(100 + random.below(900));
  return call;
}

// Any that a scenario could hold.
model::Sequence random_steps(Random& random) {
  using Kind = model::Step::Kind;
  model::Sequence steps;
  for (auto count = 1 + random.below(4); count > 0; --count) {
    model::Step step{.calls = {random_call(random)}};
    while (step.calls.size() < model::max_group_size && random.chance(0.3)) {
      step.kind = Kind::parallel;
      step.calls.push_back(random_call(random));
    }
    if (step.kind == Kind::parallel && random.chance(0.5)) {
      step.offsets_us.assign(step.calls.size(),
                             static_cast<int>(random.below(model::max_offset_us)));
    }
    steps.push_back(step);
    while (step.kind == Kind::single && random.chance(0.3))
      steps.push_back({.kind = Kind::retry});
    if (random.chance(0.2)) steps.push_back({.kind = Kind::restart});
  }
  return steps;
}

Counterexample random_counterexample(Random& random) {
  Counterexample made{.id = "cx_001",
                      .rule = {.id = random_text(random),
                               .text = random_text(random),
                               .kind = model::RuleKind::step,
                               .scope = {random_text(random), random_text(random)},
                               .check = expr::Expression::parse("response.text != '\\n“'"),
                               .settle_ms = static_cast<int>(random.below(3))},
                      .steps = random_steps(random),
                      .observed = random_value(random),
                      .explanation = random_text(random),
                      .requests = {{0, random_text(random), 409, random_text(random)}},
                      .states = {random_value(random)},
                      .skipped_fields = {random_text(random)},
                      .times_broken = static_cast<int>(random.below(11)),
                      .times_run = 10,
                      .is_flaky = random.chance(0.5),
                      .seed = random.next()};
  made.violated_at_step = random.below(made.steps.size());
  return made;
}

Binding random_binding(Random& random) {
  Binding binding{.cx_id = "cx_" + std::to_string(random.below(1500)),
                  .rule_id = random_text(random),
                  .rule_hash = random_text(random),
                  .witness_hash = random_text(random),
                  .record_hash = random_text(random)};
  if (random.chance(0.7)) binding.test = {"test_" + binding.cx_id + ".py", random_text(random)};
  if (random.chance(0.7)) binding.helper = {"rook_helper.py", random_text(random)};
  if (random.chance(0.3)) binding.expected_because = random_text(random);
  return binding;
}

}  // namespace

TEST_CASE("any counterexample comes back as it was written") {
  Random random(4);
  for (int round = 0; round < 150; ++round) {
    const Counterexample written = random_counterexample(random);
    const std::string text = serialise(written);
    CAPTURE(text);
    const Counterexample read = parse_counterexample({"cx.json", text});
    REQUIRE(read.steps == written.steps);
    REQUIRE(read.observed == written.observed);
    REQUIRE(read.seed == written.seed);
    REQUIRE(witness_hash(read) == witness_hash(written));
    REQUIRE(serialise(read) == text);
  }
}

TEST_CASE("any manifest comes back as it was written, in the order of its numbers") {
  const auto number_of = [](const Binding& binding) { return std::stoi(binding.cx_id.substr(3)); };
  Random random(5);
  for (int round = 0; round < 100; ++round) {
    Manifest manifest;
    for (auto count = random.below(12); count > 0; --count) {
      const Binding binding = random_binding(random);
      manifest.put(binding);
      REQUIRE(*manifest.find(binding.cx_id) == binding);
    }
    REQUIRE(std::ranges::is_sorted(manifest.bindings(), {}, number_of));
    REQUIRE(parse_manifest({"manifest.json", serialise(manifest)}) == manifest);
  }
}

}  // namespace rook::evidence
