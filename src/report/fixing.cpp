#include "rook/report/fixing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "layout.h"

namespace rook::report {
namespace {

using pipeline::Fix;
using Result = repair::Check::Result;

std::string place_of(const repair::Citation& citation) {
  if (citation.last_line <= citation.first_line) {
    return fmt::format("{}:{}", citation.file, citation.first_line);
  }
  return fmt::format("{}:{}-{}", citation.file, citation.first_line, citation.last_line);
}

Tone tone_of_diff_line(std::string_view line) {
  if (line.starts_with("+++ ") || line.starts_with("--- ")) return Tone::strong;
  if (line.starts_with('+')) return Tone::good;
  if (line.starts_with('-')) return Tone::bad;
  if (line.starts_with("@@")) return Tone::accent;
  return line.starts_with(' ') ? Tone::plain : Tone::faint;
}

Cell mark_of(Result result) {
  if (result == Result::passed) return {"✓", Tone::good};
  if (result == Result::failed) return {"✗", Tone::bad};
  return result == Result::could_not_run ? Cell{"?", Tone::warning} : Cell{"-", Tone::faint};
}

std::string render_title(const Fix& fix, const Style& style) {
  switch (fix.verdict) {
    case Fix::Verdict::verified:
      return style(Tone::good, fmt::format("✓ The fix of {} is verified.", fix.cx_id));
    case Fix::Verdict::not_verified:
      return style(
          Tone::bad,
          fmt::format("✗ The fix of {} is not verified, and nothing is committed.", fix.cx_id));
    case Fix::Verdict::could_not_tell:
      return style(
          Tone::warning,
          fmt::format("? rook could not verify a fix of {}, and nothing is committed.", fix.cx_id));
    case Fix::Verdict::not_tried:
      break;
  }
  return style(Tone::plain, fmt::format("No fix of {} is written.", fix.cx_id));
}

std::vector<Row> facts_of(const Fix& fix) {
  std::vector<Row> facts;
  const auto add = [&](const char* label, const std::string& text, Tone tone = Tone::plain) {
    if (!text.empty()) facts.push_back({{label, Tone::faint}, {text, tone}});
  };
  if (!fix.open_rules.empty()) {
    add("still open",
        fmt::format("{} (broken before this fix too)", fmt::join(fix.open_rules, ", ")),
        Tone::warning);
  }
  if (fix.patch_file) add("patch", fix.patch_file->string());
  if (!fix.shipment) return facts;
  const ship::Shipment& shipment = *fix.shipment;
  if (!shipment.branch.empty()) {
    add("branch", fmt::format("{} at {}", shipment.branch, shipment.commit.substr(0, 7)));
  }
  add("pull request",
      shipment.pull_request_url + (shipment.found_pull_request ? " (already open)" : ""));
  return facts;
}

std::string render_next(const Fix& fix, const Invocation& invocation, const Style& style) {
  std::string text;
  if (fix.verdict == Fix::Verdict::not_tried) {
    const std::string repo_flag = invocation.repo == "." ? "" : " --repo " + invocation.repo;
    const std::string command = fmt::format("{} fix {} --patch FILE{}{}", invocation.program,
                                            fix.cx_id, repo_flag, invocation.app_flags);
    return fmt::format("  To check and ship your own:  {}\n", style(Tone::accent, command));
  }
  if (!fix.shipment) return text;
  for (const std::string& notice : fix.shipment->notices) {
    text += render_paragraph(notice, Tone::warning, style);
  }
  if (!fix.shipment->next_commands.empty()) text += "Next:\n";
  for (const std::string& command : fix.shipment->next_commands) {
    text += render_paragraph(command, Tone::accent, style);
  }
  return text;
}

}  // namespace

std::string render_diagnosis(const pipeline::Diagnosed& event, const Style& style) {
  const repair::Diagnosis& diagnosis = event.diagnosis;
  if (diagnosis.cause.empty() && diagnosis.lines.empty()) return "";
  std::string title = diagnosis.cause.empty() ? "Where to look for " : "Diagnosis of ";
  title += event.cx_id;
  if (event.round > 1) title += fmt::format(", round {}", event.round);

  std::vector<Row> rows;
  rows.reserve(diagnosis.lines.size());
  for (const repair::Citation& citation : diagnosis.lines) {
    rows.push_back({{place_of(citation), Tone::accent}, {citation.remark}});
  }
  std::string text =
      fmt::format("\n{}\n{}{}", style(Tone::strong, title),
                  render_paragraph(diagnosis.cause, Tone::plain, style), render_table(rows, style));
  if (!diagnosis.files_to_change.empty()) {
    text += render_paragraph(
        fmt::format("Files to change: {}", fmt::join(diagnosis.files_to_change, ", ")), Tone::plain,
        style);
  }
  for (const std::string& doubt : diagnosis.doubts) {
    text += render_paragraph("The reviewer doubts it: " + doubt, Tone::warning, style);
  }
  return text;
}

std::string render_diff(const std::string& diff, const Style& style) {
  std::string text;
  std::istringstream lines(diff);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("diff --git ") || line.starts_with("index ")) continue;
    if (line.ends_with('\r')) line.pop_back();
    text += fmt::format("  {}\n", style(tone_of_diff_line(line), line));
  }
  return text;
}

std::string render_refusal(const std::vector<std::string>& reasons, const Style& style) {
  std::string text = fmt::format("  {}\n", style(Tone::bad, "✗ The patch is refused:"));
  for (const std::string& reason : reasons) {
    text += render_paragraph("  " + reason, Tone::plain, style);
  }
  return text;
}

std::string render_check(const repair::Check& check, const Style& style) {
  const Cell mark = mark_of(check.result);
  std::string text =
      fmt::format("  {} {}. {:<16} {}\n", style(mark.tone, mark.text), number_of(check.kind),
                  title_of(check.kind), style(Tone::plain, check.summary));
  std::istringstream lines(check.evidence);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) text += fmt::format("       {}\n", style(Tone::faint, line));
  }
  return text;
}

std::string render_fix(const Fix& fix, const Invocation& invocation, const Style& style) {
  const Tone tone = fix.verdict == Fix::Verdict::verified ? Tone::bad : Tone::plain;
  return fmt::format("\n{}\n{}{}{}{}\n", render_title(fix, style),
                     render_paragraph(fix.reason, tone, style),
                     render_paragraph(fix.hint, Tone::plain, style),
                     render_table(facts_of(fix), style), render_next(fix, invocation, style));
}

}  // namespace rook::report
