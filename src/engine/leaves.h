#pragma once

#include <string>
#include <vector>

#include "rook/engine/trace.h"
#include "rook/engine/unstable_fields.h"
#include "rook/engine/world.h"

namespace rook::engine {

// Whether builtins look at it. Other sequences may change a shared actor at any time.
bool is_compared(const Entity& entity);

// Adds the leaves in which two values of an entity differ, less those that its reader ignores.
void compare_leaves(const Entity& entity, const Value& left, const Value& right,
                    std::vector<Difference>& differences);

// What has changed in the entities that were there at `earlier`.
std::vector<Difference> changes_since(const Snapshot& earlier, const World& world);

void drop_unstable(std::vector<Difference>& differences, const UnstableFields& unstable,
                   model::Builtin builtin);

// A value of a difference, for people.
std::string show_leaf(const std::optional<Value>& leaf);

}  // namespace rook::engine
