#include <fmt/format.h>

#include <array>
#include <sstream>

#include "rook/support/text.h"
#include "timeline.h"
#include "words.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;
using pipeline::RunOutcome;

constexpr std::string_view frame =
#include "embedded/frame.html.inc"
    ;
constexpr std::string_view style_sheet =
#include "embedded/page.css.inc"
    ;

Markup toned(std::string_view selector, Tone tone, const Markup& content) {
  constexpr std::array classes{"plain", "plain", "faint", "good", "bad", "warning", "accent"};
  return html(fmt::format("{}.{}", selector, classes[static_cast<std::size_t>(tone)]), content);
}

Markup badge(const Phrase& phrase) {
  return toned("span.badge", phrase.tone, phrase.text);
}

Markup marked(std::string_view selector, const Phrase& phrase) {
  if (phrase.tone == Tone::faint) return html(selector, phrase.text);
  return toned(selector, phrase.tone, {mark_of(phrase.tone), " ", phrase.text});
}

Markup unless_empty(std::string_view selector, const std::string& text) {
  return text.empty() ? Markup() : html(selector, text);
}

Markup section(const char* title, const Markup& content) {
  return content.empty() ? Markup() : Markup{html("h2", title), "\n", content, "\n"};
}

Markup list_markup(const std::vector<std::string>& items) {
  Markup list;
  for (const std::string& item : items) {
    list += html("li", item);
  }
  return items.empty() ? list : html("ul.card", list);
}

Markup facts_markup(const Facts& facts) {
  Markup list;
  for (const auto& [label, fact] : facts) {
    list += {html("dt", label), html("dd", fact)};
  }
  return facts.empty() ? list : html("dl", list);
}

const char* selector_of_diff_line(std::string_view line) {
  if (line.starts_with("+++ ") || line.starts_with("--- ")) return "span.file";
  if (line.starts_with('+')) return "span.added";
  if (line.starts_with('-')) return "span.removed";
  return line.starts_with(' ') ? "span" : "span.faint";
}

Markup render_diff(const std::string& diff) {
  Markup shown;
  std::istringstream lines(diff);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("diff --git ") || line.starts_with("index ")) continue;
    if (line.ends_with('\r')) line.pop_back();
    shown += html(selector_of_diff_line(line), {line, "\n"});
  }
  return shown.empty() ? shown : html("pre.diff", shown);
}

Markup render_diagnosis(const repair::Diagnosis& diagnosis, const Report& report) {
  Markup shown = unless_empty("p", diagnosis.cause);
  for (const repair::Citation& citation : diagnosis.lines) {
    const Markup where{html("code", place_of(citation, report).name()), " ", citation.remark};
    shown +=
        citation.excerpt.empty()
            ? html("p", where)
            : html("details.citation", {html("summary", where), html("pre", citation.excerpt)});
  }
  if (shown.empty()) return shown;
  return {html("h4", diagnosis.cause.empty() ? "Where to look" : "Diagnosis"), shown};
}

Markup checks_markup(const std::vector<repair::Check>& checks) {
  Markup cards;
  Markup evidence;
  for (const repair::Check& check : checks) {
    const std::string title = fmt::format("{}. {}", number_of(check.kind), title_of(check.kind));
    cards +=
        html("li", {html("b", title), badge(describe_result(check)), html("p", check.summary)});
    evidence += unless_empty("pre", check.evidence);
  }
  return checks.empty() ? cards : Markup{html("ol.checks", cards), evidence};
}

Markup fix_markup(const pipeline::Fix& fix, const Report& report) {
  return {render_diagnosis(fix.diagnosis, report), marked("h4", describe_verdict(fix)),
          render_diff(fix.diff), checks_markup(fix.checks), facts_markup(facts_of(fix))};
}

Markup render_finding(const RuleOutcome& rule, const Report& report) {
  const pipeline::Finding& finding = *rule.finding;
  const std::string& id = finding.counterexample.id;
  const Markup content{html("h3", {rule.id, badge(describe_status(rule)), html("span.faint", id)}),
                       unless_empty("p.rule", rule.text), render_timeline(finding.counterexample),
                       facts_markup(facts_of(rule, report)),
                       finding.fix ? fix_markup(*finding.fix, report) : Markup()};
  return element("article", {{"class", "card"}, {"id", id}}, content);
}

Markup render_findings(const Report& report) {
  Markup findings;
  for (const RuleOutcome& rule : report.outcome.rules) {
    if (rule.finding) findings += {render_finding(rule, report), "\n"};
  }
  return findings;
}

Markup render_problems(const RunOutcome& outcome) {
  Markup problems;
  for (const pipeline::Problem& problem : outcome.problems) {
    problems += html("div.card.problem", {html("p", html("b", problem.message)),
                                          unless_empty("pre", details_of(problem))});
  }
  return problems;
}

Markup count_cell(std::size_t count) {
  return html(count == 0 ? "td.count.faint" : "td.count", with_thousands(count));
}

Markup render_table(const Markup& headings, const Markup& rows) {
  if (rows.empty()) return {};
  return html("div.card.scrolls",
              html("table.tally", {html("thead", html("tr", headings)), html("tbody", rows)}));
}

Markup rules_markup(const RunOutcome& outcome) {
  Markup rows;
  for (const RuleOutcome& rule : outcome.rules) {
    Markup name = html("b", rule.id);
    if (rule.finding) name = element("a", {{"href", "#" + rule.finding->counterexample.id}}, name);
    rows += html("tr", {html("td", {name, html("p.faint", rule.text)}),
                        html("td", badge(describe_status(rule))), count_cell(rule.checks)});
  }
  return render_table({html("th", "Rule"), html("th", "Status"), html("th.count", "Checks")}, rows);
}

Markup actions_markup(const RunOutcome& outcome) {
  if (outcome.effort.sequences == 0) return {};
  Markup rows;
  for (const pipeline::ActionOutcome& action : outcome.actions) {
    rows += html("tr", {html("td", action.name), count_cell(action.accepted),
                        count_cell(action.refused), count_cell(action.failed)});
  }
  return render_table({html("th", "Action"), html("th.count", "Accepted"),
                       html("th.count", "Refused"), html("th.count", "Failed")},
                      rows);
}

Markup render_shards(const std::vector<ShardRun>& shards) {
  Markup rows;
  for (const ShardRun& shard : shards) {
    rows += html("tr", {html("td", std::to_string(shard.number)), html("td", shard.report_file),
                        html("td.count", std::to_string(shard.seed)),
                        count_cell(shard.effort.sequences), count_cell(shard.effort.requests)});
  }
  return render_table({html("th", "Shard"), html("th", "Report"), html("th.count", "Seed"),
                       html("th.count", "Sequences"), html("th.count", "Requests")},
                      rows);
}

}  // namespace

std::string render_page(const Report& report) {
  const RunOutcome& outcome = report.outcome;
  const Phrase verdict = headline(outcome);
  const Markup body{
      html("header", {html("p.brand", {html("b", "rook"), html("code", report.model.string())}),
                      marked("h1", verdict), unless_empty("p.faint", describe_search(report))}),
      section("Problems", render_problems(outcome)),
      section("Rules", rules_markup(outcome)),
      section("Findings", render_findings(report)),
      section("Exercised", {actions_markup(outcome), render_shards(report.shards)}),
      section("Not exercised", list_markup(list_gaps(report))),
      section("Notes", list_markup(outcome.notices))};
  return fmt::format(fmt::runtime(frame), fmt::arg("title", Markup(verdict.text).source()),
                     fmt::arg("style", style_sheet), fmt::arg("body", body.source()));
}

}  // namespace rook::report
