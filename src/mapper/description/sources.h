#pragma once

#include <optional>
#include <string>

#include "description/resource.h"

namespace rook::mapper {

// A source, and the field of what it gives that is the key.
struct KeyedSource {
  Source source;
  std::string key;
};

// Each of these asks whether the route can give a `noun` whose key a slot of this name takes.

// It makes one, and tells its key in the reply or is told it in the request.
std::optional<KeyedSource> as_creation(const Route& route, const std::string& noun,
                                       const std::string& slot);
// It makes one beside what it is mainly for, as a checkout that replies with an `invoice_id`.
std::optional<KeyedSource> as_by_product(const Route& route, const std::string& noun,
                                         const std::string& slot);
// A link in its reply says where the key is.
std::optional<KeyedSource> as_linked(const Route& route, const std::string& noun,
                                     const std::string& expression);
std::optional<KeyedSource> as_naming(const Route& route);
std::optional<KeyedSource> as_listing(const Route& route, const std::string& noun,
                                      const std::string& slot);

// What a POST makes, going by its path: "order" for /orders, /orders/create and /createOrder.
std::string noun_made_by(const Route& route);
// The shape of the path whose slot would take the key of what it makes or lists.
std::string collection_of(const Route& route);

}  // namespace rook::mapper
