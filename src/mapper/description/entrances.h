#pragma once

#include <optional>
#include <string>
#include <vector>

#include "description/carrier.h"
#include "description/replies.h"
#include "description/route.h"

namespace rook::mapper {

inline constexpr Vocabulary admin_words = "admin administrator superuser superadmin staff";
inline constexpr Vocabulary person_words =
    "user customer member account profile person client player student patient guest employee "
    "author buyer seller merchant vendor driver rider tenant";

// A way into the app.
struct Entrance {
  const Route* route = nullptr;
  // What it calls those who use it, the best name first. Empty if it does not say.
  Words names;
};

struct Entrances {
  std::vector<Entrance> sign_ups;
  std::vector<Entrance> logins;
};

Entrances find_entrances(const std::vector<Route>& routes, const Carrier& carrier);

// The credential in the route's reply, if the description shows one.
std::optional<Record> token_in(const Route& route);
bool takes_password(const Route& route);
// As `/me` and `/users/current`: about whoever asks.
bool is_about_the_actor(const Route& route);

}  // namespace rook::mapper
