#include "knowledge.h"

namespace rook::search {

Knowledge::Odds Knowledge::odds(Key key) const {
  constexpr double worth_of_unseen_change = 0.4;
  const Outcomes& seen = outcomes_[key % outcomes_.size()];
  // One imagined success makes what was never tried look promising.
  const double useful = 1 + seen.changed + worth_of_unseen_change * seen.accepted;
  return {.tries = seen.tries,
          .useful = useful / (1 + seen.tries),
          .harmful = seen.harmful / (0.05 + seen.tries)};
}

void Knowledge::add_outcome(Key key, Effect effect) {
  Outcomes& seen = outcomes_[key % outcomes_.size()];
  if (seen.tries == UINT8_MAX) {
    seen.tries /= 2;
    seen.changed /= 2;
    seen.accepted /= 2;
    seen.harmful /= 2;
  }
  ++seen.tries;
  if (effect == Effect::changed) ++seen.changed;
  if (effect == Effect::accepted) ++seen.accepted;
  if (effect == Effect::harmful) ++seen.harmful;
}

void Knowledge::add_visit(Key key) {
  std::uint8_t& count = visits_[key % visits_.size()];
  if (count < UINT8_MAX) ++count;
}

Knowledge::Trust Knowledge::trust(Key field) const {
  const auto found = trust_.find(field);
  return found == trust_.end() ? Trust::unknown : found->second;
}

}  // namespace rook::search
