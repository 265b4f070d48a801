#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rook/evidence/witness.h"
#include "rook/report/text.h"
#include "rook/support/text.h"
#include "words.h"

namespace rook::report {
namespace {

using pipeline::Finding;
using pipeline::RuleOutcome;
using Status = RuleOutcome::Status;

void add(Facts& facts, const char* label, std::string text) {
  if (!text.empty()) facts.emplace_back(label, std::move(text));
}

std::string describe_evidence(const Finding& finding) {
  if (finding.expected_because) return "expected: " + *finding.expected_because;
  const evidence::Counterexample& counterexample = finding.counterexample;
  std::string label(to_string(evidence::label_of(counterexample)));
  if (counterexample.times_run == 0) return label;
  return fmt::format("{}: broken in {} of {}{}", label, counterexample.times_broken,
                     counted(static_cast<std::size_t>(counterexample.times_run), "run"),
                     counterexample.is_flaky ? ", so it depends on chance" : "");
}

std::string describe_size(const Finding& finding) {
  const evidence::Counterexample& counterexample = finding.counterexample;
  const std::size_t steps = engine::count_steps(counterexample.steps);
  std::string size = counted(steps, "step");
  if (finding.steps_before > steps) size += fmt::format(", shrunk from {}", finding.steps_before);
  if (!counterexample.is_minimal) return size;
  return size + (*counterexample.is_minimal ? "; minimal" : "; shrinking did not finish");
}

std::string describe_sightings(const std::vector<Sighting>& sightings) {
  std::vector<std::string> shards;
  for (const auto& [shard, id] : sightings) {
    shards.push_back(id.empty() ? std::to_string(shard) : fmt::format("{} (as {})", shard, id));
  }
  return fmt::format("shard{} {}", shards.size() == 1 ? "" : "s", fmt::join(shards, ", "));
}

std::string describe_test(const pipeline::RegressionTest& test) {
  const bool fails = test.state == pipeline::RegressionTest::State::fails_as_it_should;
  return test.file.filename().string() + (fails ? ", which fails on this code as it should" : "");
}

std::string describe_facts(const Facts& facts) {
  std::string text;
  for (const auto& [label, fact] : facts) {
    text += fmt::format("{}: {}\n", label, fact);
  }
  return text;
}

std::string describe_fix(const pipeline::Fix& fix, const Report& report) {
  std::string text = fix.diagnosis.cause.empty() ? "" : "Cause: " + fix.diagnosis.cause + "\n";
  for (const repair::Citation& citation : fix.diagnosis.lines) {
    text += fmt::format("  {}  {}\n", place_of(citation, report).name(), citation.remark);
  }
  text += describe_verdict(fix).text + "\n";
  for (const repair::Check& check : fix.checks) {
    text += fmt::format("  {}. {}, {}: {}\n", number_of(check.kind), title_of(check.kind),
                        describe_result(check).text, check.summary);
  }
  return text + describe_facts(facts_of(fix));
}

template <typename Item, typename Predicate>
std::vector<std::string> names_of(const std::vector<Item>& items, std::string Item::*name,
                                  Predicate is_wanted) {
  std::vector<std::string> names;
  for (const Item& item : items) {
    if (is_wanted(item)) names.push_back(item.*name);
  }
  return names;
}

}  // namespace

Facts facts_of(const RuleOutcome& rule, const Report& report) {
  Facts facts;
  if (!rule.finding) return facts;
  const Finding& finding = *rule.finding;
  const model::Rule& stored = finding.counterexample.rule;
  add(facts, "When", stored.when ? stored.when->source() : "");
  add(facts, "Check", stored.check_source());
  add(facts, "Evidence", describe_evidence(finding));
  add(facts, "Size", describe_size(finding));
  if (const auto& effort = finding.found_after; effort.sequences > 0) {
    add(facts, "Found after",
        fmt::format("{} and {:.2f} s", counted(effort.sequences, "sequence"), effort.seconds));
  }
  if (const auto found = report.sightings.find(rule.id); found != report.sightings.end()) {
    add(facts, "Found by", describe_sightings(found->second));
  }
  add(facts, "Counterexample", counterexample_file(finding).string() + ", beside this report");
  if (finding.test) add(facts, "Test", describe_test(*finding.test));
  if (finding.fix && finding.fix->patch_file) add(facts, "Patch", patch_file(finding).string());
  return facts;
}

Facts facts_of(const pipeline::Fix& fix) {
  Facts facts;
  add(facts, "Why", fix.reason);
  add(facts, "What to do", fix.hint);
  add(facts, "Doubts", fmt::format("{}", fmt::join(fix.diagnosis.doubts, " ")));
  add(facts, "Objections", fmt::format("{}", fmt::join(fix.objections, " ")));
  if (fix.rounds > 1) add(facts, "Rounds", std::to_string(fix.rounds));
  add(facts, "Still open", fmt::format("{}", fmt::join(fix.open_rules, ", ")));
  if (!fix.shipment) return facts;
  add(facts, "Branch", fix.shipment->branch);
  add(facts, "Commit", fix.shipment->commit);
  add(facts, "Pull request", fix.shipment->pull_request_url);
  return facts;
}

std::string describe_finding(const RuleOutcome& rule, const Report& report) {
  std::string text = rule.text.empty() ? rule.id + " is broken.\n" : rule.text + "\n";
  if (!rule.finding) return text;
  text += fmt::format("\n{}\n{}", render_steps(rule.finding->counterexample, Style()),
                      describe_facts(facts_of(rule, report)));
  return rule.finding->fix ? text + "\n" + describe_fix(*rule.finding->fix, report) : text;
}

std::string details_of(const pipeline::Problem& problem) {
  return (problem.steps ? render_steps(*problem.steps, Style()) : "") + problem.hint;
}

std::vector<std::string> list_gaps(const Report& report) {
  using pipeline::ActionOutcome;
  const pipeline::RunOutcome& outcome = report.outcome;
  std::vector<std::string> gaps;
  const auto add_list = [&](const char* title, const std::vector<std::string>& names) {
    if (!names.empty()) gaps.push_back(fmt::format("{}: {}.", title, fmt::join(names, ", ")));
  };
  const auto rules_that_are = [&](Status status) {
    return names_of(outcome.rules, &RuleOutcome::id,
                    [&](const RuleOutcome& rule) { return rule.status == status; });
  };
  add_list("Rules that were never checked", rules_that_are(Status::unchecked));
  add_list("Rules that could not be decided", rules_that_are(Status::error));
  add_list("Rules that were left out or are not approved", rules_that_are(Status::skipped));
  if (outcome.effort.sequences == 0) {
    gaps.emplace_back("There was no search for new findings.");
    return gaps;
  }
  const auto is_unsent = [](const ActionOutcome& action) { return action.sent() == 0; };
  const auto is_unaccepted = [](const ActionOutcome& action) {
    return action.sent() > 0 && action.accepted == 0 && !action.expects_refusal;
  };
  add_list("Actions that were never sent",
           names_of(outcome.actions, &ActionOutcome::name, is_unsent));
  add_list("Actions that were never accepted",
           names_of(outcome.actions, &ActionOutcome::name, is_unaccepted));
  add_list("Fields that builtins skipped as unstable", outcome.skipped_fields);
  gaps.emplace_back(
      "Whatever the model has no action or rule for. A rule that held did so in these sequences, "
      "which is no proof that it always will.");
  return gaps;
}

}  // namespace rook::report
