#pragma once

#include <cstdint>
#include <string>

#include "rook/openapi/description.h"

namespace rook::mapper {

// How a request says who sends it.
struct Carrier {
  enum class Kind : std::uint8_t { none, header, query, cookie, basic };

  Kind kind = Kind::none;
  std::string scheme_id;  // Empty if it is an ordinary parameter.
  std::string name;
  std::string prefix;  // "Bearer "
  std::string token_url;

  // As opposed to a token that a login gives.
  bool is_key() const { return kind != Kind::none && kind != Kind::basic && prefix.empty(); }
  // As `X-User-Id`: the app believes whom it names.
  bool names_the_user() const;
  bool is(const openapi::Parameter& parameter) const;
};

Carrier carrier_of(const openapi::SecurityScheme& scheme);
// The one that most operations take.
Carrier main_carrier(const openapi::Description& description);
bool is_header_name(std::string_view name);

}  // namespace rook::mapper
