#include "function_scan.h"

#include <fmt/format.h>

#include "function_model.h"
#include "guard/bindings.h"
#include "guard/tests.h"
#include "keeper.h"
#include "problems.h"
#include "rook/evidence/proof.h"
#include "rook/evidence/store.h"
#include "rook/support/hash.h"
#include "rook/support/interrupt.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::pipeline {
namespace {

using Status = RuleOutcome::Status;

std::vector<model::Sequence> starting_points(const FunctionDescription& function) {
  std::vector<model::Sequence> sequences;
  for (const Value::Map& arguments : function.examples) {
    const model::Call call{.action = function.name, .params = arguments};
    sequences.push_back({model::Step{.calls = {call}}});
  }
  return sequences;
}

}  // namespace

FunctionScan::FunctionScan(const Setting& setting, FunctionDescription function)
    : setting_(setting), function_(std::move(function)), calls_{.name = function_.name} {}

void FunctionScan::run(std::int64_t calls, double seconds) {
  setting_.listener(Working{"Calling " + function_.name});
  // The adapter makes one call at a time.
  search::Settings settings{.sequences = calls,
                            .seconds = seconds,
                            .workers = 1,
                            .starting_points = starting_points(function_)};
  do {
    settings.seed = hash_of(setting_.outcome.seed, function_.name, known_.size());
  } while (search_once(settings) && !interrupted());
  conclude();
}

bool FunctionScan::search_once(const search::Settings& settings) {
  const model::Model model = model_of_function(function_.name, function_.params, known_);
  engine::Context context(model, {}, true);
  const std::size_t known_before = known_.size();
  const search::Result result =
      search::search(context, setting_.adapter.target(), {&model.rules.front()}, settings,
                     {.judge = std::bind_front(&FunctionScan::judge, this)});

  effort_.sequences += result.effort.sequences;
  effort_.requests += result.effort.requests;
  effort_.seconds += result.effort.seconds;
  calls_.accepted += result.actions.front().accepted;
  calls_.refused += result.actions.front().refused;
  calls_.failed += result.actions.front().failed;
  for (Problem& problem : find_problems(result, context)) {
    // Their hints are about rook.yaml; conclude() says what these mean for a function.
    if (problem.kind == Problem::Kind::never_accepted) continue;
    if (problem.kind == Problem::Kind::rule_unchecked) continue;
    is_in_doubt_ = true;
    setting_.outcome.problems.push_back(std::move(problem));
  }
  return known_.size() > known_before;
}

search::Ruling FunctionScan::judge(engine::Executor& executor, const search::Suspect& suspect) {
  evidence::Proof proof = evidence::prove(executor, suspect, [](std::size_t /*steps*/) {});
  if (!proof.counterexample) return proof.ruling;
  const std::optional<Raised> raised = describe_call(*proof.counterexample);
  if (!raised) return search::Ruling::not_reproduced;
  known_.emplace_back(raised->type);

  Finding finding{.counterexample = std::move(*proof.counterexample),
                  .steps_before = proof.steps_before,
                  .found_after = suspect.found_after,
                  .minimal_after_seconds = suspect.found_after.seconds + proof.seconds_to_minimal};
  evidence::Counterexample& counterexample = finding.counterexample;
  counterexample.rule = rule_against(function_.name, raised->type);
  counterexample.scanned_module = setting_.options.module;
  counterexample.seed = setting_.outcome.seed;
  if (raised->is_documented) {
    finding.expected_because = fmt::format("the docstring of {} names it", function_.name);
  } else if (setting_.options.saves_artifacts) {
    keep(finding);
  } else if (const auto saved = evidence::Store(setting_.repo).find_same(counterexample)) {
    counterexample.id = saved->stem().string();
    finding.file = saved;
    finding.expected_because = find_expectation(setting_.repo, *saved);
  }
  setting_.listener(Found{finding});
  RuleOutcome rule = outcome_for(counterexample.rule, Status::broken);
  rule.checks += suspect.found_after.sequences;
  rule.finding = std::move(finding);
  setting_.outcome.rules.push_back(std::move(rule));
  return proof.ruling;
}

void FunctionScan::keep(Finding& finding) {
  const Value arguments = finding.counterexample.steps.front().calls.front().params;
  const auto make = [&](const std::filesystem::path& file) {
    const std::string id = file.stem().string();
    const Value code = setting_.adapter.ask("/test/" + function_.name,
                                            Value::Map{{"id", id}, {"arguments", arguments}});
    return regression::Test{regression::Runner::pytest,
                            {"test_" + id + ".py", to_plain_text(code)}};
  };
  try {
    const std::string name = save_finding(setting_.repo, finding, make).test->name;
    setting_.adapter.add_test(
        read_regression(setting_.repo, name).value_or(regression::File{name}));
    finding.test = describe_trial(finding.test->file, setting_.adapter.try_test(name), Secrets());
  } catch (const Error& error) {
    setting_.listener(
        Notice{fmt::format("the finding below is not fully saved: {}", error.what())});
  }
}

void FunctionScan::conclude() {
  RunOutcome& outcome = setting_.outcome;
  const bool can_ask = !interrupted() && !is_in_doubt_;
  const Value notes = can_ask ? setting_.adapter.ask("/notes/" + function_.name, {}) : Value();
  if (can_ask && !known_.empty() && field(notes, "has_returned") == Value(false)) {
    outcome.notices.push_back(fmt::format(
        "{} raised in every call, so what comes after its checks may not have been reached",
        function_.name));
    setting_.listener(Notice{outcome.notices.back()});
  }
  if (can_ask && calls_.failed > 0) {
    const std::string call = text_in(notes, "slow_call");
    outcome.problems.push_back(
        {fmt::format("{} did not return in time", call.empty() ? function_.name : call),
         "It hangs or is very slow, so the function is not fully scanned. Mend it, or name the "
         "other functions with --function."});
    is_in_doubt_ = true;
  } else if (calls_.accepted == 0 && !is_in_doubt_) {
    outcome.problems.push_back({fmt::format("{} was never called", function_.name),
                                "Its arguments' classes refused every value that was tried."});
    is_in_doubt_ = true;
  }
  if (known_.empty()) {
    const Status status = is_in_doubt_ ? Status::error : Status::held;
    outcome.rules.push_back(outcome_for(rule_against(function_.name, "exception"), status));
  }
  outcome.actions.push_back(calls_);
  outcome.steps += calls_.sent();
  outcome.effort.sequences += effort_.sequences;
  outcome.effort.requests += effort_.requests;
  outcome.effort.seconds += effort_.seconds;
}

RuleOutcome FunctionScan::outcome_for(const model::Rule& rule, Status status) const {
  return {.id = rule.id,
          .status = status,
          .checks = calls_.accepted,
          .text = rule.text,
          .position = {function_.line, 1}};
}

}  // namespace rook::pipeline
