#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ci/words.h"
#include "layout.h"
#include "rook/report/merge.h"
#include "rook/report/text.h"
#include "rook/support/shell_word.h"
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

std::size_t count_rules(const RunOutcome& outcome, Status status) {
  return static_cast<std::size_t>(std::ranges::count(outcome.rules, status, &RuleOutcome::status));
}

std::string render_rules(const RunOutcome& outcome, const Style& style) {
  std::vector<Row> rows{{{"rule", Tone::faint}, heading_cell("checks"), {"status", Tone::faint}}};
  for (const RuleOutcome& rule : outcome.rules) {
    if (rule.status == Status::skipped) continue;
    auto [status, tone] = describe_status(rule);
    if (rule.finding && rule.finding->file) status += ": " + rule.finding->counterexample.id;
    rows.push_back({{rule.id}, count_cell(rule.checks), {status, tone}});
  }
  if (const std::size_t skipped = count_rules(outcome, Status::skipped); skipped > 0) {
    rows.push_back({{fmt::format("({} skipped)", counted(skipped, "other rule")), Tone::faint}});
  }
  return render_table(rows, style);
}

std::string render_tallies(const RunOutcome& outcome, const std::string& search,
                           const Style& style) {
  if (outcome.effort.sequences == 0) return "";
  std::string text =
      fmt::format("{}\n{}\n", render_actions(outcome, style), render_rules(outcome, style));
  if (!outcome.skipped_fields.empty()) {
    text += render_paragraph(fmt::format("Fields that builtins skipped as unstable: {}",
                                         fmt::join(outcome.skipped_fields, ", ")),
                             Tone::faint, style);
  }
  return text + render_paragraph(search, Tone::plain, style) + "\n";
}

std::string render_headline(const RunOutcome& outcome, const Style& style) {
  const auto [text, tone] = headline(outcome);
  return style(tone, fmt::format("{} {}", mark_of(tone), text)) + "\n";
}

std::string render_command(std::string_view label, const std::string& command, const Style& style) {
  return fmt::format("{}{}\n", label, style(Tone::accent, command));
}

std::string repo_flag(const Invocation& invocation) {
  return invocation.repo == "." ? "" : " --repo " + invocation.repo;
}

std::string render_longer_search(const RunOutcome& outcome, const Invocation& invocation,
                                 const Style& style) {
  if (outcome.effort.sequences == 0) return "";
  const auto& [program, repo, app_flags] = invocation;
  const std::size_t sequences = std::max<std::size_t>(outcome.effort.sequences * 10, 20'000);
  return render_command(
      "Search further:  ",
      fmt::format("{} run {}{} --sequences {} --seconds 600", program, repo, app_flags, sequences),
      style);
}

// "All rules held" says nothing of these.
std::string render_unsent(const RunOutcome& outcome, const Style& style) {
  std::vector<std::string> names;
  for (const pipeline::ActionOutcome& action : outcome.actions) {
    if (action.sent() == 0) names.push_back(action.name);
  }
  if (names.empty() || outcome.effort.sequences == 0) return "";
  constexpr std::size_t most_characters = 200;
  const std::string list = shorten(fmt::format("{}", fmt::join(names, ", ")), most_characters);
  return fmt::format("Never sent:      {}\n", style(Tone::plain, list));
}

// They are for the first finding that is still the user's to mend.
std::string render_next_commands(const RunOutcome& outcome, const Invocation& invocation,
                                 const Style& style) {
  const auto open = std::ranges::find_if(outcome.rules, [](const RuleOutcome& rule) {
    return rule.fails_the_run() && rule.finding && rule.finding->file && !has_verified_fix(rule);
  });
  if (open == outcome.rules.end()) return "";
  const std::string& program = invocation.program;
  const std::string finding = open->finding->counterexample.id + repo_flag(invocation);
  return render_command("Look at it again:  ", fmt::format("{} explain {}", program, finding),
                        style) +
         render_command("After your fix:    ",
                        fmt::format("{} verify {}{}", program, finding, invocation.app_flags),
                        style);
}

std::string render_branches(const RunOutcome& outcome, const Style& style) {
  std::string text;
  for (const RuleOutcome& rule : outcome.rules) {
    if (!has_verified_fix(rule)) continue;
    const pipeline::Fix& fix = *rule.finding->fix;
    std::string place = fix.shipment ? fix.shipment->branch : "";
    if (place.empty() && fix.patch_file) place = fix.patch_file->string();
    if (place.empty()) continue;
    text +=
        render_command(style(Tone::plain, fmt::format("Fix of {}:     ", fix.cx_id)), place, style);
  }
  return text;
}

std::string render_merged_rule(const RuleOutcome& rule, const Report& report, const Style& style) {
  const auto [status, tone] = describe_status(rule);
  const std::string title = fmt::format("{} {} is {}", mark_of(tone), rule.id, status);
  std::string text =
      style(tone, title) + "\n" + render_paragraph(rule.text, Tone::plain, style) + "\n";
  if (!rule.finding) return text;
  std::vector<Row> rows;
  for (const auto& [label, fact] : facts_of(rule, report)) {
    rows.push_back({{lower_ascii(label), Tone::faint}, {fact}});
  }
  return fmt::format("{}{}\n{}\n", text, render_steps(rule.finding->counterexample, style),
                     render_table(rows, style));
}

}  // namespace

std::string render_summary(const RunOutcome& outcome, const Style& style) {
  return render_tallies(outcome, describe_search({.outcome = outcome}), style);
}

std::string render_verdict(const RunOutcome& outcome, const Invocation& invocation,
                           const Style& style) {
  if (outcome.exit_code() == pipeline::ExitCode::proves_nothing) {
    return outcome.effort.sequences == 0 ? "" : render_headline(outcome, style);
  }
  const bool has_held = outcome.exit_code() == pipeline::ExitCode::held;
  return render_headline(outcome, style) + render_branches(outcome, style) +
         (has_held
              ? render_unsent(outcome, style) + render_longer_search(outcome, invocation, style)
              : render_next_commands(outcome, invocation, style));
}

std::string render_merged(const Report& report, const Style& style) {
  std::string text;
  for (const RuleOutcome& rule : report.outcome.rules) {
    if (rule.status != Status::broken) continue;
    text += render_merged_rule(rule, report, style);
  }
  return text + render_tallies(report.outcome, describe_search(report), style);
}

std::string render_merged_verdict(const Report& report, const std::filesystem::path& folder,
                                  const Invocation& invocation, const Style& style) {
  std::string text = render_headline(report.outcome, style);
  for (const RuleOutcome& rule : report.outcome.rules) {
    if (!rule.fails_the_run() || !rule.finding) continue;
    const std::string file = shell_word((folder / counterexample_file(*rule.finding)).string());
    text += render_command(
        "Look at it again:  ", fmt::format("{} explain {}", invocation.program, file), style);
  }
  return text;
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
