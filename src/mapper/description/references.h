#pragma once

#include <optional>
#include <string>

#include "description/catalog.h"
#include "description/values.h"

namespace rook::mapper {

// An input that takes a field of an entity.
struct Reference {
  Resource* resource = nullptr;
  std::string field;
  // What sets it apart from others of its type: "source" in "source_card_id".
  std::string qualifier;
};

// `subject` is the resource that the route's path is about, if any.
std::optional<Reference> reference_in(const Field& field, const Route& route, Resource* subject,
                                      const Catalog& catalog);
bool is_named_like_an_id(const std::string& name);

}  // namespace rook::mapper
