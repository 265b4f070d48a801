#include <fmt/format.h>

#include "rook/support/text.h"
#include "words.h"

namespace rook::report {
namespace {

using pipeline::RuleOutcome;

constexpr std::size_t longest_message = 4000;
constexpr std::size_t longest_title = 200;

std::string escape(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char symbol : printable(text)) {
    // The runner would not look for it inside a command, but other readers of the log may.
    if (symbol == '[' && escaped.ends_with("##")) escaped += '\\';
    const bool is_special = special.find(symbol) != std::string_view::npos;
    escaped +=
        is_special ? fmt::format("%{:02X}", static_cast<int>(symbol)) : std::string(1, symbol);
  }
  return escaped;
}

std::string annotation(std::string_view level, const std::optional<Place>& place,
                       const std::string& title, const std::string& message) {
  constexpr std::string_view in_message = "%\n";
  constexpr std::string_view in_property = "%\n:,";
  const std::string where =
      place ? fmt::format("file={},line={},endLine={},", escape(place->file, in_property),
                          place->first_line, place->last_line)
            : "";
  return fmt::format("::{} {}title={}::{}\n", level, where,
                     escape(shorten(printable(title), longest_title), in_property),
                     escape(shorten(printable(message), longest_message), in_message));
}

}  // namespace

// GitHub shows only the first ten of each level, so findings come before problems.
std::string render_annotations(const Report& report) {
  const pipeline::RunOutcome& outcome = report.outcome;
  std::string lines;
  for (const RuleOutcome& rule : outcome.rules) {
    if (rule.status != RuleOutcome::Status::broken) continue;
    lines += annotation(is_failure(rule, outcome) ? "error" : "notice", place_of(rule, report),
                        fmt::format("{} is {}", rule.id, describe_status(rule).text),
                        describe_finding(rule, report));
  }
  const bool is_decisive = outcome.exit_code() == pipeline::ExitCode::proves_nothing;
  for (const pipeline::Problem& problem : outcome.problems) {
    const RuleOutcome* rule = rule_of(problem, report);
    lines += annotation(is_decisive ? "error" : "warning",
                        rule != nullptr ? std::optional(place_of(*rule, report)) : std::nullopt,
                        is_decisive ? "This run proves nothing" : "This run is incomplete",
                        problem.message + "\n" + details_of(problem));
  }
  return lines;
}

}  // namespace rook::report
