#include "choosing/appraiser.h"

#include <algorithm>
#include <cmath>

namespace rook::search {

double novelty(int visits) {
  return 1.0 / ((1 + visits) * (1 + visits));
}

double Appraiser::acceptance(const Candidate& candidate) const {
  if (!guidance_.learning) return 1;
  const Knowledge& knowledge = *plan_.knowledge;
  const auto here = knowledge.odds(candidate.setting.kind);
  if (here.successes > 0) return here.acceptance;

  double acceptance = here.acceptance;
  notebook_.conditions_of(candidate.call, candidate.setting, conditions_);
  for (const Key condition : conditions_) {
    const auto odds = knowledge.odds(condition);
    if (odds.successes == 0) acceptance = std::min(acceptance, odds.acceptance);
  }
  // An action that has never worked may need just the one thing that is new here.
  const bool is_stuck = here.tries == 0 && knowledge.odds(candidate.setting.action).successes == 0;
  return is_stuck ? std::max(acceptance, 0.3) : acceptance;
}

double Appraiser::worth(const Candidate& candidate) const {
  const Knowledge& knowledge = *plan_.knowledge;
  const auto here = knowledge.odds(candidate.setting.kind);
  return here.successes > 0 ? here.worth : knowledge.odds(candidate.setting.event).worth;
}

bool Appraiser::is_watched(Key action) const {
  return plan_.knowledge->watches_action(action) || plan_.knowledge->visits(as_watched(action)) > 0;
}

double Appraiser::usefulness(const Candidate& candidate) const {
  const double watched = is_watched(candidate.setting.action) ? 2 : 1;
  return acceptance(candidate) * worth(candidate) * watched * safety(candidate);
}

double Appraiser::safety(const Candidate& candidate) const {
  const double here = 1 - plan_.knowledge->odds(candidate.setting.kind).harm;
  const double anywhere = 1 - plan_.knowledge->odds(candidate.setting.action).harm;
  return here * here * anywhere * anywhere;
}

// How likely it is that a call which ought to be refused gets through, and that a rule sees it.
double Appraiser::suspicion(const Candidate& candidate) const {
  const bool was_accepted_before = candidate.setting.repeats > 0;
  const bool shows = is_watched(candidate.setting.action) || plan_.knowledge->watches_refusals();
  return (was_accepted_before ? 0.7 : 0.08) * (shows ? 1.3 : 0.8);
}

// What can seldom be done is worth doing while it can.
double Appraiser::rarity(const Setting& setting) const {
  const double times_done = plan_.knowledge->visits(as_done(setting.event));
  // The counts of visits stop at this.
  const auto sequences = static_cast<double>(std::min<std::size_t>(plan_.index, UINT16_MAX));
  return std::pow((10 + sequences) / (10 + times_done), 0.4);
}

double Appraiser::promise(const Candidate& candidate, bool may_probe, double obsession) const {
  if (!guidance_.learning) return 1;
  const Knowledge& knowledge = *plan_.knowledge;
  const Setting& setting = candidate.setting;
  const double accepted = acceptance(candidate);
  const double news =
      novelty(knowledge.visits(setting.mix)) + novelty(knowledge.visits(setting.recent));
  const double gain =
      worth(candidate) * worth(candidate) * (is_watched(setting.action) ? obsession : 1);
  const double as_progress =
      accepted * gain * rarity(setting) * (1.2 + news) / std::pow(1.0 + setting.repeats, 0.8);
  // A step that is always refused still gets a try wherever the past is new: the costly bugs are
  // steps that should have been refused.
  const double as_probe =
      (1 - accepted) * suspicion(candidate) * (0.05 + news) * (may_probe ? 1 : 0.05);
  // From each status, every way out gets its turn, and one that was never tried goes first.
  const int visits = knowledge.visits(setting.edge);
  const double turn = (visits == 0 ? 2.5 : 1) / std::pow(1.0 + visits, 0.4);
  return (as_progress + as_probe) * turn * safety(candidate);
}

}  // namespace rook::search
