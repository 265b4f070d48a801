#include "fix/fix_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "rook/repair/story.h"
#include "rook/support/lines.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

std::string title_of(const Bundle& bundle) {
  return shorten(on_one_line(fmt::format("Fix {} ({})", bundle.counterexample.rule.id,
                                         bundle.counterexample.id)),
                 100);
}

// Indented, git takes no line for a trailer or for the start of a patch.
std::string indented(const std::string& text) {
  std::string block;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    block += line.empty() ? "\n" : "    " + line + "\n";
  }
  return block;
}

// In a code block, an app's or an agent's words make no link, image or mention.
std::string fenced(const std::string& text, std::string_view language = "text") {
  constexpr std::size_t most_characters = 12'000;  // GitHub takes 65,536 in all.
  std::string shown = shorten(printable(text), most_characters);
  if (!shown.ends_with('\n')) shown += '\n';
  std::string fence = "```";
  while (shown.find(fence) != std::string::npos)
    fence += '`';
  return fmt::format("{0}{1}\n{2}{0}\n", fence, language, shown);
}

std::string tell_checks(const Fix& fix) {
  std::string text;
  for (const repair::Check& check : fix.checks) {
    const bool has_passed = check.result == repair::Check::Result::passed;
    text += fmt::format("{}. {}: {} ({})\n", number_of(check.kind), repair::title_of(check.kind),
                        has_passed ? "passed" : "COULD NOT RUN", on_one_line(check.summary));
  }
  return text;
}

std::string tell_diagnosis(const Fix& fix) {
  std::string text = fix.diagnosis.cause.empty() ? "" : fix.diagnosis.cause + "\n";
  for (const repair::Citation& citation : fix.diagnosis.lines) {
    text += fmt::format("{}:{}: {}\n", citation.file, citation.first_line, citation.remark);
  }
  for (const std::string& doubt : fix.diagnosis.doubts) {
    text += fmt::format("The Diagnosis Reviewer objects: {}\n", doubt);
  }
  for (const std::string& objection : fix.objections) {
    text += fmt::format("The Fix Reviewer objects: {}\n", objection);
  }
  return printable(text);
}

std::string tell_open_rules(const Fix& fix) {
  return printable(fmt::format("{}\n", fmt::join(fix.open_rules, "\n")));
}

}  // namespace

std::string write_commit_message(const Fix& fix, const Bundle& bundle) {
  const evidence::Counterexample& counterexample = bundle.counterexample;
  std::string message = title_of(bundle) + "\n";
  const auto add = [&](std::string_view heading, const std::string& text) {
    if (!text.empty()) message += fmt::format("\n{}:\n{}", heading, indented(text));
  };
  add("The rule", printable(counterexample.rule.text));
  add("The steps that broke it", repair::tell_steps(counterexample));
  if (!fix.diagnosis.cause.empty()) add("The cause", tell_diagnosis(fix));
  add("rook's checks", tell_checks(fix));
  if (!fix.open_rules.empty())
    add("Still open, and broken before this fix too", tell_open_rules(fix));
  return message;
}

ship::PullRequest write_pull_request(const Fix& fix, const Bundle& bundle) {
  const evidence::Counterexample& counterexample = bundle.counterexample;
  std::string body =
      "rook found a sequence of requests that breaks a business rule, and checked this fix.\n";
  const auto add = [&](std::string_view heading, const std::string& block) {
    body += fmt::format("\n## {}\n\n{}", heading, block);
  };
  add("Rule", fenced(repair::tell_rule(counterexample.rule)));
  add("Steps", fenced(repair::tell_steps(counterexample)));
  if (const std::string diagnosis = tell_diagnosis(fix); !diagnosis.empty()) {
    add("Diagnosis", fenced(diagnosis));
  }
  add("Fix", fenced(fix.diff, "diff"));
  add("Regression test", fenced("rook/regressions/" + bundle.test.test.name) +
                             "\n`rook verify --ci` guards it from now on.\n");
  add("Checks", fenced(tell_checks(fix)));
  if (!fix.open_rules.empty()) {
    add("Still open",
        "These rules are broken with this fix and without it.\n\n" + fenced(tell_open_rules(fix)));
  }
  return {title_of(bundle), body};
}

}  // namespace rook::pipeline
