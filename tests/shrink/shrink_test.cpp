#include "rook/shrink/shrink.h"

#include <catch2/catch.hpp>
#include <functional>
#include <numeric>
#include <set>

#include "common/fake_shop.h"
#include "edits.h"
#include "rook/support/random.h"

namespace rook::shrink {
namespace {

using model::Sequence;
using test::outline;
using Lines = std::vector<std::string>;

// Steps with no entities, so that a test can say in a line what breaks the rule.
const model::Model& toy_model() {
  static const model::Model model = model::parse_model({"toy.yaml", R"(
actions:
  add: {request: POST /a, params: {n: {int: [1, 100], edges: [-1]}}}
  pause: {request: POST /p}
  resume: {request: POST /r}
  name: {request: POST /n, params: {text: {text: [1, 20]}, kind: {choice: [x, y, z]}}}
  stop: {request: POST /s}
)"});
  return model;
}

model::Step step(const char* action, model::Named<Value> params = {}) {
  return {.calls = {{.action = action, .params = std::move(params), .ok = true}}};
}

model::Step add(int number) {
  return step("add", {{"n", number}});
}

std::vector<std::int64_t> numbers_of(const Sequence& sequence) {
  std::vector<std::int64_t> numbers;
  for (const model::Step& one : sequence) {
    for (const model::Call& call : one.calls) {
      if (call.action == "add") numbers.push_back(*call.params[0].second.as_number().to_int());
    }
  }
  return numbers;
}

std::int64_t total_of(const Sequence& sequence) {
  const auto numbers = numbers_of(sequence);
  return std::accumulate(numbers.begin(), numbers.end(), std::int64_t{0});
}

std::ptrdiff_t count_of(const Sequence& sequence, const char* action) {
  return std::ranges::count_if(sequence, [&](const model::Step& one) {
    return !one.calls.empty() && one.calls.front().action == action;
  });
}

Result shrink_toy(const Sequence& failing, const std::function<bool(const Sequence&)>& breaks,
                  const Settings& settings = {}) {
  const auto attempt = [&](const Sequence& candidate) {
    return breaks(candidate) ? std::optional(candidate) : std::nullopt;
  };
  return shrink(toy_model(), failing, attempt, settings);
}

TEST_CASE("the double refund shrinks to four steps with every value 1") {
  test::ShopRig rig({.forgets_refunds = true});
  const engine::RuleSet rules(rig.model, {rig.rule("within-paid")});
  const auto attempt = [&](const Sequence& candidate) -> std::optional<Sequence> {
    const engine::Trace trace = rig.executor.run(candidate, rules);
    if (trace.breaks.empty()) return std::nullopt;
    return trace.sequence(trace.breaks.front().step);
  };
  const auto amounts = GENERATE(std::vector{300, 999, 200}, std::vector{150, 150, 150});
  const Result result =
      shrink(rig.model, *attempt(test::buy_and_refund(437, amounts)), attempt, {});
  CHECK(result.is_minimal);
  CHECK(outline(result.steps) == Lines{"create_product price=1", "buy product1 qty=1",
                                       "refund order1 amount=1", "refund order1 amount=1"});
}

TEST_CASE("steps merge where one larger value does their work") {
  const auto result = shrink_toy(
      {add(30), add(30), add(30), step("stop")},
      [](const Sequence& steps) { return total_of(steps) >= 77 && count_of(steps, "stop") == 1; });
  CHECK(outline(result.steps) == Lines{"add n=77", "stop"});
}

TEST_CASE("values that must stay equal, or a fixed way apart, come down together") {
  const int gap = GENERATE(0, 7);
  const auto result = shrink_toy({add(60), add(60 + gap)}, [&](const Sequence& steps) {
    const auto numbers = numbers_of(steps);
    return numbers.size() == 2 && numbers[0] > 0 && numbers[1] - numbers[0] == gap;
  });
  CHECK(numbers_of(result.steps) == std::vector<std::int64_t>{1, 1 + gap});
}

TEST_CASE("a step that only hands something over goes") {
  const model::Model model = model::parse_model({"jars.yaml", R"(
actions:
  make: {request: POST /jars, capture: {jar: {id: response.body.id}}}
  fill: {request: POST /fill, requires: {jar: jar}}
  pour: {request: POST /pour, requires: {jar: jar, into: jar}}
  seal: {request: POST /seal, requires: {jar: jar}}
)"});
  const auto make = [](const char* name) {
    return model::Step{.calls = {{.action = "make", .captures = {{"jar", name}}, .ok = true}}};
  };
  const auto work = [](const char* action, model::Named<std::string> refs) {
    return model::Step{.calls = {{.action = action, .refs = std::move(refs), .ok = true}}};
  };
  const auto pours_into_sealed_jar = [](const Sequence& steps) -> std::optional<Sequence> {
    std::set<std::string> full;
    std::set<std::string> sealed;
    for (const model::Step& one : steps) {
      const model::Call& call = one.calls.front();
      if (call.action == "make" || sealed.contains(call.refs[0].second)) continue;
      const std::string& jar = call.refs[0].second;
      if (call.action == "fill") full.insert(jar);
      if (call.action == "seal") sealed.insert(jar);
      if (call.action != "pour" || full.erase(jar) == 0) continue;
      if (sealed.contains(call.refs[1].second)) return steps;
      full.insert(call.refs[1].second);
    }
    return std::nullopt;
  };
  const Sequence failing{make("jar1"),
                         make("jar2"),
                         work("fill", {{"jar", "jar1"}}),
                         work("pour", {{"jar", "jar1"}, {"into", "jar2"}}),
                         work("seal", {{"jar", "jar1"}}),
                         work("pour", {{"jar", "jar2"}, {"into", "jar1"}})};
  CHECK(count_of(shrink(model, failing, pours_into_sealed_jar, {}).steps, "pour") == 1);
}

TEST_CASE("steps that undo each other go as a pair") {
  const Sequence failing{add(1), step("pause"), add(1), step("resume"), add(1), step("stop")};
  const auto result = shrink_toy(failing, [](const Sequence& steps) {
    return count_of(steps, "pause") == count_of(steps, "resume") && count_of(steps, "add") == 3;
  });
  CHECK(outline(result.steps) == Lines{"add n=1", "add n=1", "add n=1"});
}

TEST_CASE("texts, choices and edges give way to simpler values") {
  const Sequence failing{add(-1), step("name", {{"text", "qwertyuiopasd"}, {"kind", "z"}})};
  const auto result = shrink_toy(failing, [](const Sequence& steps) {
    if (steps.size() != 2 || steps[1].calls.front().action != "name") return false;
    const auto& params = steps[1].calls.front().params;
    return params[0].second.as_text().size() >= 6 && params[1].second != Value("x");
  });
  CHECK(outline(result.steps) == Lines{"add n=1", R"(name text="aaaaaa" kind="y")"});
}

TEST_CASE("groups and faults that are not needed go") {
  model::Step group{.kind = model::Step::Kind::parallel,
                    .calls = {add(5).calls[0], add(6).calls[0]}};
  const Sequence failing{add(9), {.kind = model::Step::Kind::restart}, group};
  const auto result =
      shrink_toy(failing, [](const Sequence& steps) { return numbers_of(steps).size() >= 2; });
  CHECK(outline(result.steps) == Lines{"add n=1", "add n=1"});
}

TEST_CASE("a result that ran out of time is not called minimal") {
  const Sequence failing{add(5), add(6)};
  const auto result = shrink_toy(failing, [](const Sequence& /*steps*/) { return true; },
                                 {.deadline = Clock::now()});
  CHECK_FALSE(result.is_minimal);
  CHECK(result.steps == failing);
}

TEST_CASE("whatever breaks the rule, the result breaks it and no single step can go") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    Sequence failing;
    for (int index = 0; index < 10; ++index) {
      failing.push_back(random.chance(0.5) ? add(1 + static_cast<int>(random.below(100)))
                                           : step(random.chance(0.5) ? "pause" : "resume"));
    }
    const auto modulus = static_cast<std::int64_t>(2 + random.below(9));
    const auto breaks = [&](const Sequence& steps) {
      return total_of(steps) % modulus == total_of(failing) % modulus &&
             count_of(steps, "pause") >= count_of(failing, "pause") / 2 && !steps.empty();
    };
    const Result result = shrink_toy(failing, breaks);
    CAPTURE(seed, outline(result.steps));
    CHECK(breaks(result.steps));
    for (const Place& place : places_in(result.steps)) {
      CHECK_FALSE(breaks(without(result.steps, {place})));
    }
  }
}

}  // namespace
}  // namespace rook::shrink
