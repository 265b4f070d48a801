#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trial/repair/fields.h"

// Each gives the action with another value in one field, or nothing if that makes no sense there.
namespace rook::mapper::trial {

using Edited = std::optional<model::DraftAction>;

Edited with_constant(model::DraftAction action, const Field& field,
                     const std::optional<Value>& value);
// `shape` is a type or a format, as in a Complaint; or "usual" for what its name suggests.
Edited with_shape(const model::DraftAction& action, const Field& field, const std::string& shape);
Edited with_choices(model::DraftAction action, const Field& field, std::vector<Value> choices);
Edited with_bounds(model::DraftAction action, const Field& field, const Complaint& bounds);
Edited with_match(model::DraftAction action, const Field& field, const std::string& pattern);
Edited with_unique_value(model::DraftAction action, const Field& field);
// The field takes its value from a required entity, or an actor.
Edited with_reference(model::DraftAction action, const Field& field, const std::string& type,
                      const std::string& member);

}  // namespace rook::mapper::trial
