#pragma once

#include <string>
#include <vector>

#include "infer/traffic/shape.h"
#include "rook/value/value.h"

// Pieces of expressions that many rules share.
namespace rook::lawmaker::infer {

// Leaves out the terms that are empty or repeated.
std::string conjunction(const std::vector<std::string>& terms);
// `x == 'a'`, or `x in ['a', 'b']`.
std::string is_one_of(const std::string& expression, const std::vector<Value>& values);
// The accepted steps of these actions so far, each called `h` in the conditions.
std::string accepted_steps(const std::vector<std::string>& actions,
                           const std::vector<std::string>& conditions = {});
// That none of the actions has been accepted so far; empty if there are none.
std::string none_accepted(const std::vector<std::string>& actions);
// That step `h` required this entity under this name.
std::string step_names(const std::string& name, const std::string& entity);
// That the step did not raise, or did not lower, the field of any entity of the type.
std::string none_moved(const Shape& shape, const Field& field, bool upwards);

// That someone other than the actor owns the entity.
std::string is_foreign(const std::string& entity);

}  // namespace rook::lawmaker::infer
