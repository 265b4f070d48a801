#include <fmt/format.h>

#include "checks/checks.h"
#include "rook/repair/story.h"
#include "rook/support/text.h"

namespace rook::repair {

// These steps ran well without the patch, so whatever goes wrong now is its doing.
Check check_replay(const Trial& trial) {
  using Verdict = evidence::Replay::Verdict;
  const auto failed = [](std::string summary, std::string evidence) {
    return Check{Check::Kind::replay, Check::Result::failed, std::move(summary),
                 std::move(evidence)};
  };
  engine::Target* target = nullptr;
  try {
    target = &trial.after.app();
  } catch (const Error& error) {
    return failed("the patched app does not start",
                  fmt::format("{}\n{}", error.what(), error.hint()));
  }
  const evidence::Replay replay = trial.workshop.waiting.time([&] {
    return evidence::replay(trial.workshop.context, *target, trial.subject.counterexample,
                            {.searches_around = false});
  });
  if (replay.verdict == Verdict::broken) {
    return failed(fmt::format("still broken in {} of {}", replay.times_broken,
                              counted(replay.times_run, "replay")),
                  tell_steps(replay.seen));
  }
  if (replay.verdict == Verdict::proves_nothing) {
    return failed(replay.reason->what(), tell_steps(replay.seen) + target->instance().log_tail());
  }
  std::string summary =
      fmt::format("held in {} of {}", replay.times_run, counted(replay.times_run, "replay"));
  if (replay.refused_step)
    summary += fmt::format("; step {} is now refused", *replay.refused_step + 1);
  return {Check::Kind::replay, Check::Result::passed, summary};
}

}  // namespace rook::repair
