#pragma once

#include <vector>

#include "description/cast.h"
#include "description/catalog.h"
#include "description/permissions.h"

namespace rook::mapper {

// What has been made out about an API, before any action or reader is written.
struct Api {
  const std::vector<const Route*>& safe_routes;
  Cast& cast;
  const Permissions& permissions;
  Catalog& catalog;
};

}  // namespace rook::mapper
