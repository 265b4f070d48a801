#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "infer/docket.h"
#include "infer/patterns/phrasing.h"
#include "infer/text/vocabulary.h"

// Each of these looks for one kind of rule. docs/proposed-rules.md says what they go by.
namespace rook::lawmaker::infer {

void propose_builtins(const Knowledge& knowledge, Docket& docket);

// amounts/: what numbers may be, and how they move.
void propose_bounds(const Knowledge& knowledge, Docket& docket);
void propose_allowances(const Knowledge& knowledge, Docket& docket);
void propose_limits(const Knowledge& knowledge, Docket& docket);
void propose_totals(const Knowledge& knowledge, Docket& docket);
void propose_children(const Knowledge& knowledge, Docket& docket);
void propose_minimums(const Knowledge& knowledge, Docket& docket);
void propose_splits(const Knowledge& knowledge, Docket& docket);
void propose_effects(const Knowledge& knowledge, Docket& docket);
void propose_ledgers(const Knowledge& knowledge, Docket& docket);
void propose_frames(const Knowledge& knowledge, Docket& docket);
void propose_ranges(const Knowledge& knowledge, Docket& docket);
void propose_signs(const Knowledge& knowledge, Docket& docket);

// states/: what may happen when, and how often.
void propose_allowed_states(const Knowledge& knowledge, Docket& docket);
void propose_final_states(const Knowledge& knowledge, Docket& docket);
void propose_no_way_back(const Knowledge& knowledge, Docket& docket);
void propose_second_times(const Knowledge& knowledge, Docket& docket);
void propose_repeat_limits(const Knowledge& knowledge, Docket& docket);
void propose_settlements(const Knowledge& knowledge, Docket& docket);
void propose_deletions(const Knowledge& knowledge, Docket& docket);

// access/: who may do it.
void propose_ownership(const Knowledge& knowledge, Docket& docket);
void propose_privileges(const Knowledge& knowledge, Docket& docket);
void propose_missing_role_checks(const Knowledge& knowledge, Docket& docket);
void propose_self_dealing(const Knowledge& knowledge, Docket& docket);

// peers/: how an entity stands to the others of its type.
void propose_quotas(const Knowledge& knowledge, Docket& docket);
void propose_uniqueness(const Knowledge& knowledge, Docket& docket);

}  // namespace rook::lawmaker::infer
