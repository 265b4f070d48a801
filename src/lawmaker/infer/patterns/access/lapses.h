#pragma once

#include "infer/docket.h"

// A check that is missing leaves no line to cite, so these cite the requests that do have it.
namespace rook::lawmaker::infer {

// What is known of who may use the entities of one type.
struct Enclosure {
  const Shape* shape = nullptr;
  Grounds reading;           // That only the owner may read one.
  bool two_parties = false;  // It is made under another's entity, who may have a say in it too.
};

bool takes_money_from(const Behaviour& behaviour, const Subject& subject);

// That an action which lets strangers in should refuse them, as its siblings do.
Grounds lapse_in_acting(const Behaviour& behaviour, const Subject& subject,
                        const Enclosure& enclosure, const Knowledge& knowledge);
// The same for the reader, where the list and every change are the owner's alone.
Grounds lapse_in_reading(const Endpoint& reader, const model::Request& request, const Shape& shape,
                         const Knowledge& knowledge);

}  // namespace rook::lawmaker::infer
