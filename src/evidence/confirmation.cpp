#include "confirmation.h"

#include <algorithm>

#include "chance.h"

namespace rook::evidence {
namespace {

using Count = Repetition::Count;

bool timed_out(const engine::Trace& trace) {
  return trace.stop && !trace.steps.empty() &&
         std::ranges::count(trace.steps.back().exchanges, http::Failure::timed_out,
                            &engine::Exchange::failure) > 0;
}

// The search did not wait for the past to settle, so what it saw may have been an earlier step's
// work.
bool saw_unsettled_past(const model::Rule& rule) {
  return rule.settle_ms > 0 && rule.builtin != model::Builtin::serializable &&
         engine::compares_with_past(rule);
}

int runs_allowed(const search::Suspect& suspect, bool is_race) {
  if (saw_unsettled_past(*suspect.broken.rule)) return is_race ? 3 : 1;
  if (timed_out(suspect.trace)) return 2;
  return is_race ? 40 : 10;
}

}  // namespace

Count confirm(Repetition& repetition, const search::Suspect& suspect) {
  const model::Rule& rule = *suspect.broken.rule;
  const model::Sequence steps = suspect.trace.sequence(suspect.broken.step);
  if (suspect.options.linger.count() > 0) {
    // Most crashes come before the reply, and then nothing has to wait for one after it.
    if (Count count = repetition.until_broken(steps, 1); count.first_broken) return count;
    repetition.set_linger(suspect.options.linger);
  }
  const int most_runs = runs_allowed(suspect, races(steps));
  Count count = repetition.until_broken(steps, most_runs);
  while (count.first_broken &&
         repetition.is_drift(*count.first_broken, *count.first_broken->find_break(rule))) {
    count = repetition.until_broken(steps, most_runs);
  }
  // Chance is the likelier reason why a race or a changed field does not come back.
  const bool may_be_used_up =
      !races(steps) && suspect.broken.differences.empty() && !saw_unsettled_past(rule);
  return count.first_broken || !may_be_used_up ? count : repetition.try_emptied(steps);
}

bool has_innocent_cause(Repetition& repetition, const search::Suspect& suspect) {
  if (saw_unsettled_past(*suspect.broken.rule)) return true;
  const auto& differences = suspect.broken.differences;
  if (differences.empty()) return false;
  const bool only_times = std::ranges::all_of(differences, &engine::Difference::is_between_times);
  // The alternative to waiting is a run that proves nothing.
  const auto patience = suspect.was_alone && !only_times ? patient_watch * 5 : patient_watch / 2;
  return repetition.is_drift(suspect.trace, suspect.broken, patience) || only_times;
}

}  // namespace rook::evidence
