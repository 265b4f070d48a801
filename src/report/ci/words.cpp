#include "words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "rook/support/text.h"

namespace rook::report {
namespace {

using pipeline::ExitCode;
using pipeline::RuleOutcome;
using pipeline::RunOutcome;
using Status = RuleOutcome::Status;

template <typename Predicate>
std::size_t count_rules(const RunOutcome& outcome, Predicate is_counted) {
  return static_cast<std::size_t>(std::ranges::count_if(outcome.rules, is_counted));
}

std::size_t count_status(const RunOutcome& outcome, Status status) {
  return count_rules(outcome, [&](const RuleOutcome& rule) { return rule.status == status; });
}

std::string describe_held(std::size_t held, std::size_t expected) {
  if (expected > 0) {
    const std::string broken = fmt::format("{} broken as expected.", expected == 1 ? "is" : "are");
    if (held == 0) return fmt::format("{} {}", counted(expected, "rule"), broken);
    return fmt::format("{} held, and {} {}", counted(held, "rule"), expected, broken);
  }
  if (held == 0) return "There was nothing to check.";
  return held == 1 ? "The rule held." : fmt::format("All {} rules held.", held);
}

std::string describe_broken(const RunOutcome& outcome, std::size_t broken, std::size_t expected) {
  const std::size_t checked = outcome.rules.size() - count_status(outcome, Status::skipped);
  const std::size_t fixed = count_rules(outcome, has_verified_fix);
  std::string text = fmt::format("{} of {} broken", broken, counted(checked, "rule"));
  if (expected > 0) text += fmt::format(", and {} more as expected", expected);
  if (fixed == 0) return text + ".";
  if (fixed < broken) return fmt::format("{}; {} with a verified fix.", text, fixed);
  return text + (fixed == 1 ? "; its fix is verified." : "; their fixes are verified.");
}

// Under `rook fix` the verdict is the fix's.
const pipeline::Fix* deciding_fix(const RunOutcome& outcome) {
  if (!outcome.command_exit_code || outcome.rules.size() != 1) return nullptr;
  const auto& finding = outcome.rules.front().finding;
  return finding && finding->fix ? &*finding->fix : nullptr;
}

std::string describe_seeds(const std::vector<ShardRun>& shards) {
  std::set<std::uint64_t> seeds;
  for (const ShardRun& shard : shards) {
    seeds.insert(shard.seed);
  }
  return seeds.size() == 1 ? fmt::format("seed {}", *seeds.begin()) : "a seed each";
}

}  // namespace

std::string_view mark_of(Tone tone) {
  if (tone == Tone::good) return "✓";
  if (tone == Tone::bad) return "✗";
  return tone == Tone::warning ? "?" : "-";
}

bool has_verified_fix(const RuleOutcome& rule) {
  return rule.finding && rule.finding->fix &&
         rule.finding->fix->verdict == pipeline::Fix::Verdict::verified;
}

bool is_failure(const RuleOutcome& rule, const RunOutcome& outcome) {
  return rule.fails_the_run() && outcome.exit_code() != ExitCode::held;
}

Phrase headline(const RunOutcome& outcome) {
  if (const pipeline::Fix* fix = deciding_fix(outcome)) {
    const bool is_unshipped =
        has_verified_fix(outcome.rules.front()) && outcome.exit_code() != ExitCode::held;
    return is_unshipped ? Phrase{"The fix is verified, but not shipped as asked.", Tone::warning}
                        : describe_verdict(*fix);
  }
  const std::size_t broken = count_rules(outcome, &RuleOutcome::fails_the_run);
  const std::size_t expected = count_status(outcome, Status::broken) - broken;
  const ExitCode exit_code = outcome.exit_code();
  if (exit_code == ExitCode::proves_nothing) return {"This run proves nothing.", Tone::warning};
  if (exit_code == ExitCode::broken) {
    return {broken > 0 ? describe_broken(outcome, broken, expected) : "This run failed.",
            Tone::bad};
  }
  return {describe_held(count_status(outcome, Status::held), expected), Tone::good};
}

Phrase describe_status(const RuleOutcome& rule) {
  const std::string status(to_string(rule.status));
  if (rule.status == Status::held) return {status, Tone::good};
  if (rule.status == Status::skipped) return {status, Tone::faint};
  if (rule.status != Status::broken) return {status, Tone::warning};
  if (!rule.fails_the_run()) return {"broken, as expected", Tone::faint};
  return {has_verified_fix(rule) ? "broken, fix verified" : status, Tone::bad};
}

Phrase describe_verdict(const pipeline::Fix& fix) {
  using Verdict = pipeline::Fix::Verdict;
  if (fix.verdict == Verdict::verified) return {"The fix is verified.", Tone::good};
  if (fix.verdict == Verdict::not_verified) return {"The fix is not verified.", Tone::bad};
  if (fix.verdict == Verdict::could_not_tell) {
    return {"rook could not verify a fix.", Tone::warning};
  }
  return {"No fix is written.", Tone::faint};
}

Phrase describe_result(const repair::Check& check) {
  constexpr std::array tones{Tone::good, Tone::bad, Tone::warning, Tone::faint};
  std::string words(to_string(check.result));
  std::ranges::replace(words, '_', ' ');
  return {words, tones[static_cast<std::size_t>(check.result)]};
}

std::string describe_effort(const RunOutcome& outcome) {
  const search::Effort& effort = outcome.effort;
  const std::string inconclusive =
      outcome.inconclusive > 0
          ? fmt::format(" ({} inconclusive)", with_thousands(outcome.inconclusive))
          : "";
  return fmt::format("{}{}, {} and {} in {:.1f} s", counted(effort.sequences, "sequence"),
                     inconclusive, counted(outcome.steps, "step"),
                     counted(effort.requests, "request"), effort.seconds);
}

std::string describe_search(const Report& report) {
  const RunOutcome& outcome = report.outcome;
  if (outcome.effort.sequences == 0) return "";
  const std::string effort = describe_effort(outcome);
  const auto [number, count] = outcome.shard;
  if (report.is_merged) {
    const std::string missing =
        std::ssize(report.shards) < count ? fmt::format(" out of {}", count) : "";
    return fmt::format("{}, by {}{} with {}", effort, counted(report.shards.size(), "shard"),
                       missing, describe_seeds(report.shards));
  }
  const std::string shard = count > 1 ? fmt::format(", as shard {}/{}", number, count) : "";
  return fmt::format("{}, with seed {}{}", effort, outcome.seed, shard);
}

std::string Place::name() const {
  if (last_line == first_line) return fmt::format("{}:{}", file, first_line);
  return fmt::format("{}:{}-{}", file, first_line, last_line);
}

Place place_of(const repair::Citation& citation, const Report& report) {
  const int first = std::max(citation.first_line, 1);
  return {(report.project / citation.file).lexically_normal().string(), first,
          std::max(citation.last_line, first)};
}

Place place_of(const RuleOutcome& rule, const Report& report) {
  if (rule.finding && rule.finding->fix && !rule.finding->fix->diagnosis.lines.empty()) {
    return place_of(rule.finding->fix->diagnosis.lines.front(), report);
  }
  const int line = std::max(rule.position.line, 1);
  return {report.model.string(), line, line};
}

const RuleOutcome* rule_of(const pipeline::Problem& problem, const Report& report) {
  using Kind = pipeline::Problem::Kind;
  if (problem.kind != Kind::rule_error && problem.kind != Kind::rule_unchecked) return nullptr;
  const auto rule = std::ranges::find(report.outcome.rules, problem.subject, &RuleOutcome::id);
  return rule == report.outcome.rules.end() ? nullptr : &*rule;
}

}  // namespace rook::report
