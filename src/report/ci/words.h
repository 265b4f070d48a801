#pragma once

#include <string>
#include <utility>
#include <vector>

#include "rook/report/report.h"
#include "rook/report/style.h"

// What every format says alike. All of it is plain text, which each format has to escape.
namespace rook::report {

struct Phrase {
  std::string text;
  Tone tone = Tone::plain;
};

// "✓", "✗", "?" or "-".
std::string_view mark_of(Tone tone);

// "2 of 5 rules broken."
Phrase headline(const pipeline::RunOutcome& outcome);
// "held", "broken, as expected", "broken, fix verified".
Phrase describe_status(const pipeline::RuleOutcome& rule);
Phrase describe_verdict(const pipeline::Fix& fix);
Phrase describe_result(const repair::Check& check);
// "412 sequences, 3,950 steps and 9,120 requests in 1.9 s"
std::string describe_effort(const pipeline::RunOutcome& outcome);
// The same with its seed and its shards; empty if there was no search.
std::string describe_search(const Report& report);

bool has_verified_fix(const pipeline::RuleOutcome& rule);
// Whether it is to be shown as an error. It is not, for one, once `rook fix` has succeeded.
bool is_failure(const pipeline::RuleOutcome& rule, const pipeline::RunOutcome& outcome);

// A label and its text for each thing that is known of a finding, and of its fix.
using Facts = std::vector<std::pair<std::string, std::string>>;
Facts facts_of(const pipeline::RuleOutcome& rule, const Report& report);
Facts facts_of(const pipeline::Fix& fix);

// The rule, the steps, why it is false, and what became of a fix; on several lines.
std::string describe_finding(const pipeline::RuleOutcome& rule, const Report& report);
// All but its message.
std::string details_of(const pipeline::Problem& problem);
// What the run says nothing about, a sentence each.
std::vector<std::string> list_gaps(const Report& report);

struct Place {
  std::string file;  // Relative to the top of the repository.
  int first_line = 1;
  int last_line = 1;

  // "app.py:12-14"
  std::string name() const;
};

Place place_of(const repair::Citation& citation, const Report& report);
// The first lines of the diagnosis, or else the rule in the model.
Place place_of(const pipeline::RuleOutcome& rule, const Report& report);
// Null unless the problem is about a rule.
const pipeline::RuleOutcome* rule_of(const pipeline::Problem& problem, const Report& report);

}  // namespace rook::report
