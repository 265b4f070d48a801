#include "rook/evidence/proof.h"

#include "confirmation.h"
#include "reduction.h"

namespace rook::evidence {

Proof prove(engine::Executor& executor, const search::Suspect& suspect,
            const std::function<void(std::size_t steps)>& on_shrink) {
  constexpr int most_hearings = 3;
  const auto started = Clock::now();
  const model::Rule& rule = *suspect.broken.rule;
  Proof proof{.steps_before = engine::count_steps(suspect.trace.sequence(suspect.broken.step))};
  const auto proven = [&](const Reduction& reduction) {
    proof.ruling = search::Ruling::proven;
    proof.counterexample = reduction.describe();
    proof.counterexample->steps_before = proof.steps_before;
    proof.seconds_to_minimal =
        std::chrono::duration<double>(reduction.shrunk_at() - started).count();
    return proof;
  };

  Repetition repetition(executor, rule, {});
  if (repetition.is_stuck_broken()) {
    // Nothing can be tried again. Only a rule that held for a step is known to have been broken by
    // one.
    if (suspect.broken.step == 0) return proof;
    return proven(Reduction(executor.context(), repetition, rule, suspect.trace, on_shrink));
  }
  // Shrinking can slip from a real change to one that a job makes. That field is then learned, and
  // the break as it was found gets another hearing.
  for (int hearing = 0; hearing < most_hearings; ++hearing) {
    const Repetition::Count confirmed = confirm(repetition, suspect);
    if (!confirmed.first_broken) {
      if (hearing > 0 || has_innocent_cause(repetition, suspect)) {
        proof.ruling = search::Ruling::dismissed;
      }
      return proof;
    }
    Reduction reduction(executor.context(), repetition, rule, *confirmed.first_broken, on_shrink);
    if (reduction.run(confirmed)) return proven(reduction);
  }
  return proof;
}

}  // namespace rook::evidence
