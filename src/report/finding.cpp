#include <fmt/format.h>
#include <fmt/ranges.h>

#include "layout.h"
#include "rook/report/text.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::report {
namespace {

using evidence::Counterexample;
using TestState = pipeline::RegressionTest::State;
using Verdict = evidence::Replay::Verdict;

std::string render_heading(const std::string& title, Tone tone, const model::Rule& rule,
                           const Style& style) {
  return fmt::format("\n{}\n{}", style(tone, title),
                     render_paragraph(rule.text, Tone::plain, style));
}

std::string describe_size(const Counterexample& counterexample) {
  std::string steps = counted(engine::count_steps(counterexample.steps), "step");
  if (!counterexample.is_minimal) return steps;
  return steps + (*counterexample.is_minimal ? ", minimal" : ", shrinking did not finish");
}

std::string describe_replays(const Counterexample& counterexample) {
  return fmt::format("{}/{}{}", counterexample.times_broken, counterexample.times_run,
                     counterexample.is_flaky ? " (it depends on chance)" : "");
}

Cell describe_test(const pipeline::RegressionTest& test) {
  const std::string file = test.file.string();
  switch (test.state) {
    case TestState::fails_as_it_should:
      return {file + " (fails on this code, as it should)"};
    case TestState::passes:
      return {file + " (passed on this code, so it does not guard the bug)", Tone::warning};
    case TestState::errors:
      return {file + " (did not reach its assertion)", Tone::warning};
    case TestState::not_run:
      break;
  }
  return {file + " (not run)"};
}

// A file from elsewhere may have no explanation, but its rule can be asked about what it observed.
std::string explain_from_observed(const Counterexample& counterexample) {
  if (!counterexample.rule.check || !counterexample.observed.is_map()) return "";
  expr::Scope scope;
  for (const auto& [name, value] : counterexample.observed.as_map()) {
    scope.bind(name, value);
  }
  try {
    return counterexample.rule.check->test(scope) ? "" : counterexample.rule.check->explain(scope);
  } catch (const Error&) {
    return "";
  }
}

std::string describe_held(const evidence::Replay& replay) {
  std::string text = fmt::format("The rule held in {}.", counted(replay.times_run, "replay"));
  if (replay.refused_step)
    text += fmt::format(" Step {} is now refused.", *replay.refused_step + 1);
  if (replay.sequences_around > 0) {
    text += fmt::format(" It also held in {} around these steps.",
                        counted(replay.sequences_around, "sequence"));
  }
  return text;
}

}  // namespace

std::string render_finding(const pipeline::Finding& finding, const Style& style) {
  const Counterexample& counterexample = finding.counterexample;
  const model::Rule& rule = counterexample.rule;
  std::vector<Row> facts{
      {{"found", Tone::faint},
       {fmt::format("after {} and {:.2f} s, in {}",
                    counted(finding.found_after.sequences, "sequence"), finding.found_after.seconds,
                    counted(finding.steps_before, "step"))}},
      {{"shrunk", Tone::faint}, {"to " + describe_size(counterexample)}},
      {{"replayed", Tone::faint}, {describe_replays(counterexample)}},
  };
  if (!counterexample.scanned_module.empty()) facts.erase(facts.begin(), facts.begin() + 2);
  if (finding.expected_because)
    facts.push_back({{"expected", Tone::faint}, {*finding.expected_because}});
  if (finding.file) {
    facts.push_back({{"saved", Tone::faint},
                     {finding.file->string() + (finding.is_new ? "" : " (already there)")}});
  }
  if (finding.test) facts.push_back({{"test", Tone::faint}, describe_test(*finding.test)});

  const std::string heading =
      finding.expected_because
          ? render_heading("• " + rule.id + " is broken, as expected", Tone::warning, rule, style)
          : render_heading("✗ " + rule.id + " is broken", Tone::bad, rule, style);
  return fmt::format(
      "{}\n{}\n{}{}\n", heading, render_steps(counterexample, style), render_table(facts, style),
      finding.test ? render_paragraph(finding.test->output, Tone::faint, style) : "");
}

std::string render_explanation(const Counterexample& stored, const Style& style) {
  Counterexample counterexample = stored;
  if (counterexample.explanation.empty())
    counterexample.explanation = explain_from_observed(stored);
  const model::Rule& rule = counterexample.rule;

  std::vector<Row> facts;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) facts.push_back({{label, Tone::faint}, {text}});
  };
  add("rule", fmt::format("{}, scope {}", to_string(rule.kind), fmt::join(rule.scope, ", ")));
  add("when", rule.when ? rule.when->source() : "");
  add("expected", rule.check_source());
  add("broken at", fmt::format("step {}", counterexample.violated_at_step + 1));
  add("module", counterexample.scanned_module);
  add("replayed", counterexample.times_run > 0 ? describe_replays(counterexample) : "");
  add("skipped", fmt::format("{}", fmt::join(counterexample.skipped_fields, ", ")));
  add("seed", std::to_string(counterexample.seed));
  add("found", counterexample.created_at);

  const std::string title = fmt::format("{}: {} is broken", counterexample.id, rule.id);
  std::string text =
      fmt::format("{}\n{}\n{}", render_heading(title, Tone::bad, rule, style).substr(1),
                  render_steps(counterexample, style), render_table(facts, style));
  if (!counterexample.observed.is_null()) {
    text += "\n" + render_paragraph("observed", Tone::faint, style) +
            render_paragraph(to_pretty_json(counterexample.observed), Tone::plain, style);
  }
  return text;
}

std::string render_replay(const Counterexample& stored, const evidence::Replay& replay,
                          const Style& style) {
  const std::string steps =
      replay.seen.steps.empty() ? "" : "\n" + render_steps(replay.seen, style);
  const auto render = [&](const std::string& title, Tone tone, const std::string& conclusion) {
    return fmt::format("{}{}\n{}", render_heading(title, tone, stored.rule, style), steps,
                       render_paragraph(conclusion, Tone::plain, style));
  };
  if (replay.verdict == Verdict::held) {
    return render(fmt::format("✓ {}: {} held", stored.id, stored.rule.id), Tone::good,
                  describe_held(replay));
  }
  if (replay.verdict == Verdict::proves_nothing) {
    return render(fmt::format("? {}: the replay proves nothing", stored.id), Tone::warning,
                  fmt::format("{}\n{}", replay.reason->what(), replay.reason->hint()));
  }
  return render(
      fmt::format("✗ {}: {} is still broken", stored.id, stored.rule.id), Tone::bad,
      replay.times_broken > 0
          ? fmt::format("Broken in {}/{} replays.", replay.times_broken, replay.times_run)
          : "The stored steps are now refused, but these, found close by, break the rule.");
}

}  // namespace rook::report
