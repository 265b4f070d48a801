#include <fmt/format.h>

#include <algorithm>

#include "layout.h"
#include "rook/report/guard.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;

Cell describe_exceptions(const pipeline::RunOutcome& run, const pipeline::ActionOutcome& function) {
  const std::string start = function.name + "-raises-no-";
  Cell cell;
  for (const RuleOutcome& rule : run.rules) {
    if (!rule.finding || !rule.id.starts_with(start)) continue;
    cell.text += fmt::format("{}{}{}", cell.text.empty() ? "" : ", ", rule.id.substr(start.size()),
                             rule.fails_the_run() ? "" : " (expected)");
    if (rule.fails_the_run()) cell.tone = Tone::bad;
  }
  if (!cell.text.empty()) return cell;
  const bool is_done = function.failed == 0 && function.accepted > 0;
  return is_done ? Cell{"nothing", Tone::good} : Cell{"not fully scanned", Tone::warning};
}

}  // namespace

std::string render_scan_summary(const pipeline::ScanOutcome& outcome, const Style& style) {
  const pipeline::RunOutcome& run = outcome.run;
  std::string text;
  if (!run.actions.empty()) {
    std::vector<Row> rows{
        {{"function", Tone::faint}, {"calls", Tone::faint, true}, {"raised", Tone::faint}}};
    for (const pipeline::ActionOutcome& function : run.actions) {
      rows.push_back({{function.name},
                      {with_thousands(function.accepted), Tone::plain, true},
                      describe_exceptions(run, function)});
    }
    const std::string effort =
        fmt::format("Searched for {:.1f} s, with seed {}", run.effort.seconds, run.seed);
    text = fmt::format("\n{}\n{}\n", render_table(rows, style),
                       render_paragraph(effort, Tone::plain, style));
  }
  if (outcome.skipped.empty()) return text;
  std::vector<Row> rows{{{"skipped", Tone::faint}, {"because", Tone::faint}}};
  for (const auto& [name, reason] : outcome.skipped) {
    rows.push_back({{name, Tone::warning}, {reason}});
  }
  return text + render_table(rows, style) + "\n";
}

std::string render_scan_verdict(const pipeline::ScanOutcome& outcome, const Invocation& invocation,
                                const Style& style) {
  const pipeline::RunOutcome& run = outcome.run;
  const auto first = std::ranges::find_if(run.rules, &RuleOutcome::fails_the_run);
  if (first == run.rules.end()) {
    if (!run.problems.empty()) return style(Tone::warning, "? This scan proves nothing.") + "\n";
    return style(Tone::good, fmt::format("✓ No unexpected exception in {}.",
                                         counted(run.actions.size(), "function"))) +
           "\n";
  }
  const auto count =
      static_cast<std::size_t>(std::ranges::count_if(run.rules, &RuleOutcome::fails_the_run));
  const std::string verdict =
      style(Tone::bad, fmt::format("✗ {}.", counted(count, "unexpected exception")));
  if (!first->finding->file) return verdict + "\nAdd --save-artifacts to keep each with a test.\n";
  const std::string command =
      fmt::format("{} verify {}{}{}", invocation.program, first->finding->counterexample.id,
                  invocation.repo == "." ? "" : " --repo " + invocation.repo, invocation.app_flags);
  return fmt::format("{}\nAfter your fix:  {}\n", verdict, style(Tone::accent, command));
}

}  // namespace rook::report
