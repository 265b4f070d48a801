#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "layout.h"
#include "rook/report/text.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;
using pipeline::RunOutcome;
using Status = RuleOutcome::Status;

Cell count_cell(std::size_t count, Tone tone = Tone::plain) {
  return {with_thousands(count), count == 0 && tone == Tone::plain ? Tone::faint : tone, true};
}

Cell heading_cell(const char* text) {
  return {text, Tone::faint, true};
}

std::string render_actions(const RunOutcome& outcome, const Style& style) {
  std::vector<Row> rows{{{"action", Tone::faint},
                         heading_cell("accepted"),
                         heading_cell("refused"),
                         heading_cell("failed")}};
  for (const pipeline::ActionOutcome& action : outcome.actions) {
    rows.push_back({{action.name},
                    count_cell(action.accepted),
                    count_cell(action.refused),
                    count_cell(action.failed, action.failed > 0 ? Tone::bad : Tone::plain)});
  }
  return render_table(rows, style);
}

Tone tone_of(Status status) {
  if (status == Status::held) return Tone::good;
  return status == Status::broken ? Tone::bad : Tone::warning;
}

std::size_t count_rules(const RunOutcome& outcome, Status status) {
  return static_cast<std::size_t>(std::ranges::count(outcome.rules, status, &RuleOutcome::status));
}

std::string render_rules(const RunOutcome& outcome, const Style& style) {
  std::vector<Row> rows{{{"rule", Tone::faint}, heading_cell("checks"), {"status", Tone::faint}}};
  for (const RuleOutcome& rule : outcome.rules) {
    if (rule.status == Status::skipped) continue;
    std::string status(to_string(rule.status));
    if (rule.finding && rule.finding->file) status += ": " + rule.finding->counterexample.id;
    rows.push_back({{rule.id}, count_cell(rule.checks), {status, tone_of(rule.status)}});
  }
  if (const std::size_t skipped = count_rules(outcome, Status::skipped); skipped > 0) {
    rows.push_back({{fmt::format("({} skipped)", counted(skipped, "other rule")), Tone::faint}});
  }
  return render_table(rows, style);
}

std::string describe_effort(const RunOutcome& outcome) {
  const search::Effort& effort = outcome.effort;
  const std::string inconclusive =
      outcome.inconclusive > 0
          ? fmt::format(" ({} inconclusive)", with_thousands(outcome.inconclusive))
          : "";
  return fmt::format("{}{}, {} and {} in {:.1f} s, with seed {}",
                     counted(effort.sequences, "sequence"), inconclusive,
                     counted(outcome.steps, "step"), counted(effort.requests, "request"),
                     effort.seconds, outcome.seed);
}

std::string render_next_commands(const pipeline::Finding& finding, const Invocation& invocation,
                                 const Style& style) {
  const std::string& id = finding.counterexample.id;
  const auto& [program, repo, app_flags] = invocation;
  const std::string repo_flag = repo == "." ? "" : " --repo " + repo;
  return fmt::format(
      "Look at it again:  {}\nAfter your fix:    {}\n",
      style(Tone::accent, fmt::format("{} explain {}{}", program, id, repo_flag)),
      style(Tone::accent, fmt::format("{} verify {}{}{}", program, id, repo_flag, app_flags)));
}

}  // namespace

std::string render_summary(const RunOutcome& outcome, const Style& style) {
  if (outcome.effort.sequences == 0) return "";
  std::string text =
      fmt::format("{}\n{}\n", render_actions(outcome, style), render_rules(outcome, style));
  if (!outcome.skipped_fields.empty()) {
    text += render_paragraph(fmt::format("Fields that builtins skipped as unstable: {}",
                                         fmt::join(outcome.skipped_fields, ", ")),
                             Tone::faint, style);
  }
  return text + render_paragraph(describe_effort(outcome), Tone::plain, style) + "\n";
}

std::string render_verdict(const RunOutcome& outcome, const Invocation& invocation,
                           const Style& style) {
  const std::size_t checked = outcome.rules.size() - count_rules(outcome, Status::skipped);
  if (outcome.exit_code() == pipeline::ExitCode::proves_nothing) {
    return outcome.effort.sequences == 0
               ? ""
               : style(Tone::warning, "? This run proves nothing.") + "\n";
  }
  if (outcome.exit_code() == pipeline::ExitCode::held) {
    const auto& [program, repo, app_flags] = invocation;
    const std::size_t sequences = std::max<std::size_t>(outcome.effort.sequences * 10, 20'000);
    const std::string longer = fmt::format("{} run {}{} --sequences {} --seconds 600", program,
                                           repo, app_flags, sequences);
    return fmt::format(
        "{}\nSearch further:  {}\n",
        style(Tone::good,
              checked == 1 ? "✓ The rule held." : fmt::format("✓ All {} rules held.", checked)),
        style(Tone::accent, longer));
  }
  const std::string verdict = fmt::format(
      "✗ {} of {} broken.", count_rules(outcome, Status::broken), counted(checked, "rule"));
  const auto saved = std::ranges::find_if(
      outcome.rules, [](const RuleOutcome& rule) { return rule.finding && rule.finding->file; });
  return style(Tone::bad, verdict) + "\n" +
         (saved != outcome.rules.end() ? render_next_commands(*saved->finding, invocation, style)
                                       : "");
}

std::string render_problem(const pipeline::Problem& problem, const Style& style) {
  std::string text =
      fmt::format("{} {}\n", style(Tone::bad, "error:"), style(Tone::plain, problem.message));
  if (problem.steps && !problem.steps->steps.empty()) {
    text += "\n" + render_steps(*problem.steps, style) + "\n";
  }
  return text + render_paragraph(problem.hint, Tone::plain, style);
}

}  // namespace rook::report
