#include "description/entrances.h"

#include <algorithm>

#include "description/texts.h"

namespace rook::mapper {
namespace {

constexpr Vocabulary sign_up_words = "signup register registration join";
constexpr Vocabulary login_words = "login signin logon authenticate";
// These also name ordinary things, such as a gym's sessions.
constexpr Vocabulary vague_login_words = "session token auth authentication jwt";
constexpr Vocabulary side_doors =
    "refresh verify verification reset forgot forgotten recover recovery confirm revoke logout "
    "signout oidc sso saml callback external google github facebook otp mfa 2fa change validate "
    "introspect invite invitation resend";
constexpr Vocabulary plumbing =
    "api auth oauth oauth2 authentication jwt local rest public session token access login signin "
    "logon log sign in up authenticate signup register registration join create new for the a an "
    "as with and get post password email bearer cookie basic obtain pair v1 v2 v3";

bool needs_credential(const Route& route, const Carrier& carrier) {
  const auto& operation = *route.operation;
  const auto is_required = [&](const auto& each) { return carrier.is(each) && each.required; };
  return !operation.allows_anonymous || std::ranges::any_of(operation.parameters, is_required);
}

bool is_token_url(const Route& route, const Carrier& carrier) {
  const auto url = "/" + carrier.token_url;
  const auto shape = route.shape;
  return !shape.empty() && (url.ends_with(shape) || url.ends_with(shape + "/"));
}

bool is_login(const Route& route, const Carrier& carrier) {
  if (!route.is("POST") && !(route.is("GET") && takes_password(route))) return false;
  if (is_token_url(route, carrier)) return true;
  if (has_any(stems_of(route.last), sign_up_words)) return false;
  if (has_any(route.path_words, login_words)) return !has_any(stems_of(route.last), "test");
  if (!mentions(route.last, vague_login_words) && !has_any(route.title_words, login_words)) {
    return false;
  }
  if (has_any(route.title_words, sign_up_words) && !mentions(route.last, vague_login_words)) {
    return false;
  }
  const bool gives_access = token_in(route) || has_any(route.title_words, login_words);
  return takes_password(route) || (gives_access && !needs_credential(route, carrier));
}

bool is_sign_up(const Route& route, const Carrier& carrier, bool has_login) {
  if (!route.is("POST")) return false;
  const bool is_named = mentions(route.last, sign_up_words);
  // A description that asks every operation for a credential often forgets to excuse this one.
  const bool surely = is_named && (takes_password(route) || token_in(route));
  if (needs_credential(route, carrier)) return surely || mentions(route.last, "signup");
  if (surely) return true;

  const bool has_access_control = carrier.kind != Carrier::Kind::none || has_login;
  const bool is_titled = has_any(route.title_words, sign_up_words);
  const bool is_person = is_among(noun_of(route.last), person_words);
  if (token_in(route)) return has_access_control || is_person || is_titled;
  if (is_named) return has_access_control || body_of(route).schema == nullptr;
  if (!has_access_control) return is_person && is_titled && body_of(route).schema == nullptr;
  return takes_password(route) || (is_titled && !route.answers("401")) ||
         is_among(noun_of(route.last), "user member customer");
}

// "librarian" in "Sign in as a librarian".
std::string named_in_summary(const Route& route) {
  const auto words = stems_of(route.operation->summary);
  auto word = std::ranges::find(words, "as");
  if (word == words.end()) return {};
  word =
      std::find_if(word, words.end(), [](const auto& each) { return !is_among(each, plumbing); });
  return word == words.end() ? "" : *word;
}

Entrance entrance_at(const Route& route) {
  Entrance entrance{&route};
  if (auto name = named_in_summary(route); !name.empty()) entrance.names.push_back(name);
  // Further out, a path names the service rather than its users.
  const auto& words = route.path_words;
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    const bool is_near = word - words.rbegin() < 2 || is_among(*word, admin_words);
    if (is_near && !is_among(*word, plumbing)) entrance.names.push_back(*word);
  }
  return entrance;
}

}  // namespace

Entrances find_entrances(const std::vector<Route>& routes, const Carrier& carrier) {
  Entrances entrances;
  std::vector<const Route*> others;
  for (const auto& route : routes) {
    if (!route.slots.empty() || has_any(route.path_words, side_doors)) continue;
    if (is_login(route, carrier)) {
      entrances.logins.push_back(entrance_at(route));
    } else if (!has_any(route.path_words, "password")) {
      others.push_back(&route);
    }
  }
  for (const auto* route : others) {
    if (is_sign_up(*route, carrier, !entrances.logins.empty())) {
      entrances.sign_ups.push_back(entrance_at(*route));
    }
  }
  const auto certainty = [](const Entrance& entrance) {
    const auto& route = *entrance.route;
    return std::pair(!has_any(entrance.names, admin_words),
                     token_in(route) || mentions(route.last, sign_up_words));
  };
  std::ranges::stable_sort(entrances.sign_ups, std::greater(), certainty);
  std::ranges::stable_sort(entrances.logins, std::greater(), certainty);
  return entrances;
}

std::optional<Record> token_in(const Route& route) {
  for (const Vocabulary names :
       {"access_token", "token jwt auth_token bearer_token session_token api_token id_token access",
        "api_key apikey secret_key"}) {
    if (auto token = find_in_reply(route, names)) return token;
  }
  return std::nullopt;
}

bool takes_password(const Route& route) {
  return std::ranges::any_of(route.inputs(), is_password, &openapi::Property::name);
}

bool is_about_the_actor(const Route& route) {
  if (!route.slots.empty() || is_plural(route.last)) return false;
  return is_among(snake_case(route.last),
                  "me self whoami profile user account current current_user userinfo myself");
}

}  // namespace rook::mapper
