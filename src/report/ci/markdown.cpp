#include <fmt/format.h>

#include <algorithm>

#include "rook/report/text.h"
#include "rook/support/text.h"
#include "words.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;

// GitHub takes 1 MiB of a step, and a step may run rook more than once.
constexpr std::size_t most_bytes = 400'000;
constexpr std::size_t longest_block = 20'000;
constexpr std::size_t longest_line = 2000;

// On one line, and fit for a table's cell or a list's item.
std::string prose(std::string_view text) {
  std::string escaped;
  for (const char symbol : shorten(printable(text), longest_line)) {
    const bool is_space = symbol == ' ' || symbol == '\n' || symbol == '\t';
    if (is_space && escaped.empty()) continue;
    const bool is_in_first_word = escaped.find_first_not_of("0123456789") == std::string::npos;
    const std::string_view special = is_in_first_word ? "\\`*_[]<>&|~#$@+-.)" : "\\`*_[]<>&|~#$@";
    if (special.find(symbol) != std::string_view::npos) escaped += '\\';
    escaped += is_space ? ' ' : symbol;
  }
  return escaped;
}

std::string block(std::string text, std::string_view language) {
  std::erase(text, '\r');
  text = shorten(printable(text), longest_block);
  if (text.empty()) return "";
  if (!text.ends_with('\n')) text += '\n';
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) {
    fence += fence;
  }
  return fmt::format("{0}{1}\n{2}{0}\n\n", fence, language, text);
}

std::string paragraph(std::string_view text) {
  return text.empty() ? "" : prose(text) + "\n\n";
}

std::string marked(const Phrase& phrase) {
  if (phrase.tone == Tone::faint) return prose(phrase.text);
  return fmt::format("{} {}", mark_of(phrase.tone), prose(phrase.text));
}

std::string render_facts(const Facts& facts) {
  std::string text;
  for (const auto& [label, fact] : facts) {
    text += fmt::format("- **{}:** {}\n", label, prose(fact));
  }
  return text.empty() ? "" : text + "\n";
}

std::string render_list(const char* title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = fmt::format("### {}\n\n", title);
  for (const std::string& item : items) {
    text += fmt::format("- {}\n", prose(item));
  }
  return text + "\n";
}

std::string render_rules(const pipeline::RunOutcome& outcome) {
  std::string rows;
  for (const RuleOutcome& rule : outcome.rules) {
    if (rule.status == RuleOutcome::Status::skipped) continue;
    rows += fmt::format("| {} | {} | {} |\n", prose(rule.id), marked(describe_status(rule)),
                        with_thousands(rule.checks));
  }
  return rows.empty() ? "" : "| Rule | Status | Checks |\n|---|---|--:|\n" + rows + "\n";
}

std::string render_actions(const pipeline::RunOutcome& outcome) {
  if (outcome.effort.sequences == 0) return "";
  std::string text =
      "<details><summary>Actions</summary>\n\n"
      "| Action | Accepted | Refused | Failed |\n|---|--:|--:|--:|\n";
  for (const pipeline::ActionOutcome& action : outcome.actions) {
    text +=
        fmt::format("| {} | {} | {} | {} |\n", prose(action.name), with_thousands(action.accepted),
                    with_thousands(action.refused), with_thousands(action.failed));
  }
  return text + "\n</details>\n\n";
}

std::string render_checks(const std::vector<repair::Check>& checks) {
  if (checks.empty()) return "";
  std::string text = "| Check | Result | |\n|---|---|---|\n";
  for (const repair::Check& check : checks) {
    text += fmt::format("| {}. {} | {} | {} |\n", number_of(check.kind), title_of(check.kind),
                        marked(describe_result(check)), prose(check.summary));
  }
  return text + "\n";
}

std::string render_fix(const pipeline::Fix& fix, const Report& report) {
  Facts suspects;
  for (const repair::Citation& citation : fix.diagnosis.lines) {
    suspects.emplace_back(prose(place_of(citation, report).name()), citation.remark);
  }
  return fmt::format("{}{}**{}**\n\n{}{}{}", paragraph(fix.diagnosis.cause), render_facts(suspects),
                     marked(describe_verdict(fix)), block(fix.diff, "diff"),
                     render_checks(fix.checks), render_facts(facts_of(fix)));
}

std::string render_broken_rule(const RuleOutcome& rule, const Report& report) {
  std::string text = fmt::format("### {} is {}\n\n{}", prose(rule.id), describe_status(rule).text,
                                 paragraph(rule.text));
  if (!rule.finding) return text;
  text += block(render_steps(rule.finding->counterexample, Style()), "text");
  text += render_facts(facts_of(rule, report));
  return rule.finding->fix ? text + render_fix(*rule.finding->fix, report) : text;
}

std::vector<std::string> sections_of(const Report& report) {
  const pipeline::RunOutcome& outcome = report.outcome;
  std::vector<std::string> sections{render_rules(outcome)};
  for (const pipeline::Problem& problem : outcome.problems) {
    sections.push_back(fmt::format("**Problem:** {}\n\n{}", prose(problem.message),
                                   block(details_of(problem), "text")));
  }
  for (const RuleOutcome& rule : outcome.rules) {
    if (rule.status != RuleOutcome::Status::broken) continue;
    sections.push_back(render_broken_rule(rule, report));
  }
  sections.push_back(render_list("Not exercised", list_gaps(report)));
  sections.push_back(render_list("Notes", outcome.notices));
  sections.push_back(render_actions(outcome));
  return sections;
}

}  // namespace

std::string render_markdown(const Report& report) {
  std::string text = fmt::format("## rook: {}\n\n{}", marked(headline(report.outcome)),
                                 paragraph(describe_search(report)));
  bool is_cut = false;
  for (const std::string& section : sections_of(report)) {
    const bool fits = text.size() + section.size() <= most_bytes;
    if (fits) text += section;
    is_cut = is_cut || !fits;
  }
  return is_cut ? text + "Some parts did not fit here. report.html has them all.\n\n" : text;
}

}  // namespace rook::report
