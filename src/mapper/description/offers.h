#pragma once

#include <vector>

#include "description/entrances.h"
#include "description/set_up.h"

namespace rook::mapper {

// A role that one can sign up for.
struct Offer {
  Words names;
  RoleChoice choice;
};

// The ordinary role first.
std::vector<Offer> offers_of(const Entrance& sign_up);
// Whether the login lets in whoever gives a name, and so serves as a sign-up.
bool takes_any_name(const Route& login);

}  // namespace rook::mapper
