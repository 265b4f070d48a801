#pragma once

#include <cstddef>
#include <cstdint>

#include "names/catalog.h"
#include "names/names.h"
#include "rook/model/model.h"

namespace rook::model {

// Where in a model an expression or template stands.
struct Place {
  enum class Kind : std::uint8_t {
    app,
    base_path,
    reset,
    setup,
    role_headers,
    action,
    where,
    reader,
    rule
  };

  Kind kind = Kind::app;
  std::size_t owner = 0;  // The index of its role, action, reader or rule.
  std::size_t part = 0;   // The index of its set-up request, requirement or reader request.
  bool sees_response = false;

  Place after_response() const { return {kind, owner, part, true}; }
  bool operator==(const Place&) const = default;
};

// What an expression can see. Whatever depends on a role, type or action that the model lacks is
// left open, since that is a mistake of its own.
Names visible_at(const Catalog& catalog, const Place& place);
Names visible_to(const Catalog& catalog, const Rule& rule);

}  // namespace rook::model
