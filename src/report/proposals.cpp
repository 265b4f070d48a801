#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "layout.h"
#include "rook/report/understanding.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

using model::RuleStatus;

std::string describe_trial(const lawmaker::Verdict& verdict) {
  if (verdict.broke) return "was false at least once, which the search will look into";
  if (verdict.checks == 0) return "not tried: it needs restarts";
  return fmt::format("held in {}", counted(verdict.checks, "check"));
}

}  // namespace

std::string render_objections(const std::vector<lawmaker::Verdict>& verdicts, const Style& style) {
  std::vector<Row> rows;
  for (const lawmaker::Verdict& verdict : verdicts) {
    if (verdict.passed()) continue;
    rows.push_back({{verdict.proposal.rule.id, Tone::faint}, {verdict.objection, Tone::faint}});
  }
  const std::string title = fmt::format("Proposed {}; the Critic rejected {}",
                                        counted(verdicts.size(), "rule"), rows.size());
  return fmt::format("\n{}\n{}", style(Tone::strong, title), render_table(rows, style));
}

std::string render_question(const pipeline::RuleQuestion& question, const Style& style) {
  const model::DraftRule& rule = question.verdict.proposal.rule;
  std::vector<Row> rows{{{"scope", Tone::faint}, {fmt::format("{}", fmt::join(rule.scope, ", "))}}};
  if (!rule.when.empty()) rows.push_back({{"when", Tone::faint}, {rule.when, Tone::accent}});
  rows.push_back({{"check", Tone::faint}, {rule.check, Tone::accent}});
  for (const std::string& evidence : rule.evidence) {
    rows.push_back(
        {{&evidence == &rule.evidence.front() ? "evidence" : "", Tone::faint}, {evidence}});
  }
  rows.push_back({{"trial", Tone::faint}, {describe_trial(question.verdict)}});
  if (!rule.comment.empty()) rows.push_back({{"note", Tone::faint}, {rule.comment}});
  const std::string title =
      fmt::format("Rule {} of {}: {}", question.number, question.count, rule.id);
  return fmt::format("\n{}\n{}{}", style(Tone::strong, title),
                     render_paragraph(rule.text, Tone::plain, style), render_table(rows, style));
}

std::string render_saved_rules(const pipeline::RulesSaved& saved, const Style& style) {
  constexpr std::array tones{Tone::good, Tone::warning, Tone::faint};
  std::vector<Row> rows;
  bool has_proposed = false;
  for (const lawmaker::Proposal& proposal : saved.proposals) {
    const model::DraftRule& rule = proposal.rule;
    has_proposed = has_proposed || rule.status == RuleStatus::proposed;
    rows.push_back(
        {{std::string(to_string(rule.status)), tones[static_cast<std::size_t>(rule.status)]},
         {rule.id},
         {rule.text, Tone::faint}});
  }
  const std::string title =
      fmt::format("Saved {} in {}", counted(rows.size(), "new rule"), saved.file.string());
  const char* advice =
      has_proposed ? "To have a proposed rule checked, set `status: approved`." : "";
  return fmt::format("\n{}\n{}{}\n", style(Tone::strong, title), render_table(rows, style),
                     render_paragraph(advice, Tone::plain, style));
}

}  // namespace rook::report
