#include "description/carrier.h"

#include <algorithm>
#include <map>

#include "description/pattern.h"
#include "description/words.h"

namespace rook::mapper {
namespace {

using openapi::Parameter;
using openapi::SecurityScheme;

constexpr Vocabulary user_headers = "x_user_id x_user user_id x_username x_customer_id x_actor";
constexpr Vocabulary secret_headers =
    "authorization x_api_key api_key apikey x_token token x_auth_token x_access_token auth_token "
    "x_session_token x_session_id";

// The word before the credential, which a description can give only in prose.
std::string prefix_for(const std::string& header, const std::string& prose) {
  if (snake_case(header) != "authorization") return {};
  if (mentions(prose, "bearer")) return "Bearer ";
  for (const std::string word : {"Token", "Api-Key", "ApiKey", "JWT"}) {
    const auto shown = R"((^|["'`:]\s*|\n\s*))" + word + R"((["'`]|$| [<{$]| \S*[x\d.]{3}))";
    if (pattern_matches(shown, prose) == true) return word + " ";
  }
  return "Bearer ";
}

Carrier::Kind kind_at(Parameter::Place place) {
  if (place == Parameter::Place::query) return Carrier::Kind::query;
  return place == Parameter::Place::cookie ? Carrier::Kind::cookie : Carrier::Kind::header;
}

// For an app that reads its credential as it does any other header or cookie.
Carrier carrier_among_parameters(const openapi::Description& description) {
  for (const auto& operation : description.operations) {
    for (const auto& parameter : operation.parameters) {
      const auto name = snake_case(parameter.name);
      const bool is_header = parameter.place == Parameter::Place::header &&
                             (is_among(name, secret_headers) || is_among(name, user_headers));
      const bool is_cookie =
          parameter.place == Parameter::Place::cookie && mentions(name, "session sid token");
      if ((!is_header && !is_cookie) || !is_header_name(parameter.name)) continue;
      return {.kind = kind_at(parameter.place),
              .name = parameter.name,
              .prefix = prefix_for(parameter.name, parameter.description)};
    }
  }
  return {};
}

}  // namespace

bool Carrier::names_the_user() const {
  return kind == Kind::header && is_among(snake_case(name), user_headers);
}

bool Carrier::is(const Parameter& parameter) const {
  return kind_at(parameter.place) == kind && snake_case(parameter.name) == snake_case(name);
}

Carrier carrier_of(const SecurityScheme& scheme) {
  Carrier carrier{Carrier::Kind::header, scheme.id, "Authorization", "Bearer ", scheme.token_url};
  if (scheme.kind == SecurityScheme::Kind::basic) carrier.kind = Carrier::Kind::basic;
  if (scheme.kind == SecurityScheme::Kind::api_key && is_header_name(scheme.key_name)) {
    carrier.kind = kind_at(scheme.key_place);
    carrier.name = scheme.key_name;
    carrier.prefix = prefix_for(scheme.key_name, scheme.description + "\n" + scheme.id);
  }
  return carrier;
}

Carrier main_carrier(const openapi::Description& description) {
  if (description.security_schemes.empty()) {
    const auto carrier = carrier_among_parameters(description);
    const bool names_a_scheme = !std::ranges::all_of(
        description.operations, [](const auto& operation) { return operation.security.empty(); });
    return carrier.kind == Carrier::Kind::none && names_a_scheme ? carrier_of({}) : carrier;
  }
  std::map<std::string, int> uses;
  for (const auto& operation : description.operations) {
    for (const auto& need : operation.security)
      uses[need.scheme_id] += 3;
    for (const auto& need : operation.other_security)
      uses[need.scheme_id] += 2;
  }
  const auto standing = [&](const SecurityScheme& scheme) {
    const bool is_ordinary = !mentions(scheme.id + " " + scheme.key_name, "admin staff");
    return std::pair(is_ordinary && uses[scheme.id] > 0, uses[scheme.id]);
  };
  return carrier_of(std::ranges::max(description.security_schemes, {}, standing));
}

bool is_header_name(std::string_view name) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.';
  };
  return !name.empty() && std::ranges::all_of(name, is_plain);
}

}  // namespace rook::mapper
