#pragma once

#include "infer/patterns/patterns.h"

// Who owns the entities of a type, and who else has a part in them.
namespace rook::lawmaker::infer {

// Whether the traffic shows the role kept from reading such an entity of another's.
bool is_kept_out(const std::string& role, const Shape& shape, const Knowledge& knowledge);

// The role, of several actors, that makes the entities of the type; else null. Where several do,
// one may oversee the rest, so it is the first that is seen to be kept out.
const model::Role* owning_role(const Shape& shape, const Knowledge& knowledge);

// The actions by which someone else may come to have access.
std::vector<std::string> grantors(const Shape& shape, const model::Role& role,
                                  const Knowledge& knowledge);

// An order that one user places with another has two parties, and "the owner" may be either.
bool has_two_parties(const Shape& shape, const model::Role& role, const Knowledge& knowledge);

// Whether the app took the step from one who had made the entity under another's.
bool was_first_party(const Attempt& attempt, const Subject& subject);

// The app keeps out other organisations, and the actors seem to be in one.
bool is_among_colleagues(const Shape& shape, const Knowledge& knowledge);

}  // namespace rook::lawmaker::infer
