#include "rook/pipeline/outcome.h"

#include <algorithm>
#include <array>

namespace rook::pipeline {

ExitCode worst_of(ExitCode one, ExitCode other) {
  if (one == ExitCode::broken || other == ExitCode::broken) return ExitCode::broken;
  return std::max(one, other);
}

bool ActionOutcome::is_never_accepted() const {
  constexpr std::size_t enough_to_tell = 20;
  return accepted == 0 && sent() >= enough_to_tell && !expects_refusal;
}

std::string_view to_string(RuleOutcome::Status status) {
  constexpr std::array names{"held", "broken", "error", "unchecked", "skipped"};
  return names[static_cast<std::size_t>(status)];
}

bool RuleOutcome::fails_the_run() const {
  return status == Status::broken && !(finding && finding->expected_because);
}

ExitCode RunOutcome::exit_code() const {
  if (command_exit_code) return *command_exit_code;
  if (std::ranges::any_of(rules, &RuleOutcome::fails_the_run)) return ExitCode::broken;
  return problems.empty() ? ExitCode::held : ExitCode::proves_nothing;
}

}  // namespace rook::pipeline
