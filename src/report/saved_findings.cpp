#include <fmt/format.h>

#include <algorithm>

#include "layout.h"
#include "rook/report/guard.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

using evidence::Counterexample;
using evidence::Label;
using pipeline::RuleOutcome;
using pipeline::SavedFinding;
using State = SavedFinding::State;

Cell state_cell(const SavedFinding& finding) {
  std::string text(to_string(finding.state));
  if (finding.state == State::fix_ready) return {text + ": " + finding.fix, Tone::good};
  if (finding.state == State::expected) return {text + ": " + *finding.expected_because};
  if (finding.state == State::guarded) return {text};
  if (!finding.flaws.empty())
    text += ": " + finding.flaws[0].substr(0, finding.flaws[0].find('\n'));
  return {text, Tone::warning};
}

std::string describe_label(const SavedFinding& finding) {
  const Label label = finding.label();
  std::string meaning = "it was seen, but not in every replay";
  if (finding.counterexample && !finding.counterexample->was_replayed) {
    meaning = "its run ended before it was replayed";
  }
  if (label == Label::supported) meaning = "it came back in every replay";
  if (label == Label::expected) meaning = *finding.expected_because;
  return fmt::format("{}: {}", to_string(label), meaning);
}

std::string describe_shrinking(const Counterexample& counterexample) {
  std::string text = counted(engine::count_steps(counterexample.steps), "step");
  if (counterexample.steps_before) {
    text = fmt::format("from {} to {}", *counterexample.steps_before, text);
  }
  if (!counterexample.shrink_method.empty()) text += ", by " + counterexample.shrink_method;
  if (!counterexample.is_minimal) return text;
  return text + (*counterexample.is_minimal ? ", finished" : ", did not finish");
}

std::string describe_limits(const SavedFinding& finding) {
  const Counterexample& counterexample = *finding.counterexample;
  std::string text =
      "- that the rule is right, or how bad the bug is\n"
      "- that it is still there, or that nothing else breaks the rule\n";
  text += counterexample.is_minimal.value_or(false)
              ? "- that there is no shorter way by other steps\n"
              : "- that each step is needed\n";
  if (label_of(counterexample) == Label::exploratory) {
    text += "- that it can be repeated at will: a replay that holds may be luck\n";
  }
  return text;
}

}  // namespace

std::string render_listing(const std::vector<SavedFinding>& findings, const Style& style) {
  if (findings.empty()) return "No finding is saved here. `rook run` searches for some.\n";
  std::vector<Row> rows{{{"id", Tone::faint},
                         {"rule", Tone::faint},
                         {"steps", Tone::faint, true},
                         {"evidence", Tone::faint},
                         {"state", Tone::faint}}};
  for (const SavedFinding& finding : findings) {
    const auto& stored = finding.counterexample;
    rows.push_back(
        {{finding.id, Tone::strong},
         {finding.rule_id},
         {stored ? std::to_string(engine::count_steps(stored->steps)) : "", Tone::plain, true},
         {stored ? std::string(to_string(finding.label())) : ""},
         state_cell(finding)});
  }
  return render_table(rows, style) + "\n`rook verify --ci` tells which of them are still broken.\n";
}

std::string render_card(const SavedFinding& finding, const Style& style) {
  const Counterexample& counterexample = *finding.counterexample;
  std::vector<Row> rows{{{"evidence", Tone::faint}, {describe_label(finding)}},
                        {{"witness", Tone::faint}, {witness_hash(counterexample)}},
                        {{"shrinking", Tone::faint}, {describe_shrinking(counterexample)}},
                        {{"state", Tone::faint}, state_cell(finding)}};
  if (finding.test) rows.push_back({{"test", Tone::faint}, {finding.test->string()}});
  return fmt::format("\n{}\n{}{}", render_table(rows, style),
                     render_paragraph("This does not prove", Tone::faint, style),
                     render_paragraph(describe_limits(finding), Tone::plain, style));
}

std::string render_guard_verdict(const pipeline::RunOutcome& outcome, const Style& style) {
  const auto count = [&](auto is_counted) {
    return static_cast<std::size_t>(std::ranges::count_if(outcome.rules, is_counted));
  };
  const std::size_t broken = count(&RuleOutcome::fails_the_run);
  const std::size_t held =
      count([](const RuleOutcome& rule) { return rule.status == RuleOutcome::Status::held; });
  const std::size_t all = outcome.rules.size();
  if (broken > 0) {
    return style(Tone::bad, fmt::format("✗ {} of {} broken.", broken, counted(all, "regression"))) +
           "\n";
  }
  if (!outcome.problems.empty()) return style(Tone::warning, "? The guard is unusable.") + "\n";
  if (all == 0) return "There is nothing to verify: no regression is saved.\n";
  if (held == 0) return "There is nothing to verify: every saved finding is marked as expected.\n";
  const std::string rest =
      held < all ? fmt::format(" {} more expected, and not replayed.", all - held) : "";
  std::string text =
      style(Tone::good, fmt::format("✓ {} intact and held.", counted(held, "regression"))) + rest +
      "\n";
  for (const std::string& notice : outcome.notices) {
    text += render_paragraph(notice, Tone::warning, style);
  }
  return text;
}

}  // namespace rook::report
