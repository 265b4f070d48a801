#pragma once

#include <optional>
#include <string>

#include "rook/git/checkout.h"

namespace rook::ship {

// The remote on GitHub that a checkout came from.
struct Origin {
  std::string remote;       // "origin".
  std::string github_name;  // "OWNER/REPO".
  std::string push_url;     // After git's rewriting.
};

// The current branch's remote, or else origin, or else any other, if it is on GitHub.
std::optional<Origin> find_origin(const git::Checkout& checkout);

}  // namespace rook::ship
