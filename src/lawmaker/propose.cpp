#include "infer/patterns/patterns.h"
#include "rook/lawmaker/proposal.h"

namespace rook::lawmaker {

std::vector<Proposal> propose_rules(const Material& material) {
  using namespace infer;
  // Where there are too many mined rules, those of the earlier patterns are kept.
  const auto patterns = {propose_builtins,     propose_bounds,         propose_allowances,
                         propose_quotas,       propose_totals,         propose_children,
                         propose_second_times, propose_self_dealing,   propose_minimums,
                         propose_splits,       propose_limits,         propose_repeat_limits,
                         propose_final_states, propose_allowed_states, propose_settlements,
                         propose_ownership,    propose_privileges,     propose_missing_role_checks,
                         propose_deletions,    propose_uniqueness,     propose_effects,
                         propose_ledgers,      propose_frames,         propose_ranges,
                         propose_signs,        propose_no_way_back};
  const Knowledge knowledge(material);
  Docket docket(knowledge);
  for (const auto propose : patterns) {
    propose(knowledge, docket);
  }
  return docket.finish();
}

}  // namespace rook::lawmaker
