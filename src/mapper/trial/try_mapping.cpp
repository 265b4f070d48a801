#include "trial/try_mapping.h"

#include "rook/support/text.h"
#include "trial/actions.h"
#include "trial/listings.h"
#include "trial/readers.h"
#include "trial/stages.h"

namespace rook::mapper::trial {
namespace {

// An action that is accepted at last may make what others were waiting for.
void get_actions_accepted(Ledger& ledger, Recruiter& recruiter,
                          const std::vector<model::DraftAction>& as_mapped) {
  do {
    try_actions(ledger, recruiter);
  } while (capture_from_lists(ledger, as_mapped) || seek_states(ledger, recruiter));
}

}  // namespace

Mapping try_mapping(Mapping mapping, const Bench& bench, const Listener& listener) {
  constexpr int most_consultations = 3;
  if (bench.progress) bench.progress("Trying " + counted(mapping.draft.actions.size(), "action"));
  Ledger ledger(mapping.draft, bench, listener);
  Recruiter recruiter(ledger);
  recruiter.establish_roles();
  get_actions_accepted(ledger, recruiter, mapping.draft.actions);
  for (int count = 0; count < most_consultations && consult_agent(ledger, recruiter); ++count) {
    get_actions_accepted(ledger, recruiter, mapping.draft.actions);
  }
  try_readers_of_actors(ledger);
  find_own_pages(ledger);
  rehearse(ledger);
  narrow_ranges(ledger);
  learn_permissions(ledger);
  return conclude(ledger, recruiter, std::move(mapping));
}

}  // namespace rook::mapper::trial
