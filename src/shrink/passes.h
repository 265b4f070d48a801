#pragma once

#include "shrinker.h"

namespace rook::shrink {

// In step_passes.cpp.
void drop_refused_steps(Shrinker& shrinker);
void keep_related_steps(Shrinker& shrinker);
void drop_chunks(Shrinker& shrinker);
void drop_single_steps(Shrinker& shrinker);
void drop_pairs(Shrinker& shrinker);
void leave_groups(Shrinker& shrinker);
void sort_steps(Shrinker& shrinker);

// In name_passes.cpp.
void merge_entities(Shrinker& shrinker);
void rebind_references(Shrinker& shrinker);
void merge_actors(Shrinker& shrinker);
void skip_handovers(Shrinker& shrinker);

// In value_passes.cpp.
void simplify_all_values(Shrinker& shrinker);
void lower_equal_values(Shrinker& shrinker);
void lower_each_value(Shrinker& shrinker);
void lower_pairs(Shrinker& shrinker);
void try_small_values(Shrinker& shrinker);

// In trade_passes.cpp.
void trade_step_for_value(Shrinker& shrinker);

}  // namespace rook::shrink
