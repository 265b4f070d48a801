#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/model/request.h"
#include "trial/rig/answer.h"

// Where things really are in a reply, as expressions over `response`.
namespace rook::mapper::trial {

// Whether the expression looks into the reply alone, and finds nothing there.
bool misses(const std::string& expression, const Answer& answer);

// The places that may hold this field of a new entity or actor, the likeliest first.
std::vector<std::string> locate_field(const Answer& answer, const std::string& type,
                                      const std::string& field);
std::optional<std::string> locate_token(const Answer& answer);
// Where the page is there only to give one, any token is it.
std::optional<std::string> locate_csrf_token(const Answer& answer, bool gives_nothing_else);

struct ListInReply {
  std::string expression;
  Value first_item;
};
// The list of such things, in any envelope, if it is not empty.
std::optional<ListInReply> locate_list(const Answer& answer, const std::string& type);
// The part of a reading that is the entity with these captured fields. Empty for the whole body.
std::string locate_entity(const Answer& answer, const std::string& type, const Value& captured);
// The elements of a page that have an id and hold one number or word.
model::Named<std::string> fields_in_page(const Answer& answer);

}  // namespace rook::mapper::trial
