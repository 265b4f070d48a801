#include "description/hazards.h"

#include <algorithm>

namespace rook::mapper {
namespace {

constexpr Vocabulary sign_in_words =
    "oidc oauth oauth2 sso saml 2fa mfa totp csrf login signin forgot impersonate";
constexpr Vocabulary wiping_words =
    "reset wipe purge flush truncate clear clean cleanup drop seed reseed restore migrate restart "
    "reload reboot maintenance";

bool streams(const Route& route) {
  const auto* success = route.operation->success();
  const auto type = success == nullptr ? "" : success->media_type;
  return route.answers("101") || type == "text/event-stream" || type.ends_with("stream+json") ||
         (route.is("GET") && !route.ends_in_slot &&
          is_among(snake_case(route.last), "stream sse ws websocket socket watch tail long_poll"));
}

bool signs_out(const Route& route) {
  const bool is_about_credentials =
      route.slots.empty() && has_any(route.path_words, "session token key auth");
  return has_any(route.path_words, "logout signout logoff") ||
         (is_about_credentials &&
          (route.is("DELETE") || has_any(route.path_words, "revoke rotate regenerate refresh")));
}

// Whether what it changes is the same for every sequence.
bool acts_on_everyone(const Route& route, const Cast& cast) {
  const bool has_own_data = !cast.roles.empty() && cast.roles.front().signs_up() &&
                            !has_any(route.path_words, admin_words) &&
                            !has_any(route.path_words, "test testing debug dev internal system db");
  return route.slots.empty() && !has_own_data;
}

std::optional<std::string> harm_of_write(const Route& route, const Cast& cast) {
  if (has_any(route.path_words, "password")) return "it would change an actor's password";
  const bool is_the_actors =
      route.slots.empty() && (is_about_the_actor(route) || has_any(route.path_words, "me account"));
  if (is_the_actors && ends_account(route) && (is_about_the_actor(route) || !route.is("DELETE"))) {
    return "it would end the actor's own account";
  }
  const bool wipes = has_any(route.path_words, wiping_words);
  if (wipes && route.slots.empty() && route.path_words.size() == 1) return "it would reset the app";
  if (!acts_on_everyone(route, cast)) return std::nullopt;
  if (wipes) return "it would reset the app";
  if (is_about_the_actor(route) && !route.is("POST") && !cast.roles.empty()) {
    return "it would change an account that all sequences share";
  }
  if (has_any(route.path_words, "setting config configuration")) {
    return "it would change the app's settings for every sequence";
  }
  const auto inputs = route.inputs();
  const bool names_one = std::ranges::any_of(inputs, &openapi::Property::required);
  if (!names_one && (route.is("DELETE") || mentions(route.last, "delete"))) {
    return "it would delete what other sequences use";
  }
  return std::nullopt;
}

}  // namespace

std::optional<Hazard> hazard_of(const Route& route, const Cast& cast) {
  if (route.is("OPTIONS TRACE")) return Hazard{"it is about HTTP, not about the app", true};
  if (streams(route)) return Hazard{"its reply is a stream that does not end", true};
  const bool stops_it = mentions(route.last, "shutdown halt") ||
                        is_among(route.shape, "/stop /quit /exit /kill /crash");
  if (route.slots.empty() && stops_it) return Hazard{"it would stop the app", true};
  if (signs_out(route)) return Hazard{"it would sign the actor out"};
  const bool in_sign_in = has_any(route.path_words, sign_in_words) ||
                          (has_any(route.path_words, "auth") && !is_about_the_actor(route));
  if (cast.is_entrance(route) || (in_sign_in && route.slots.empty())) {
    return Hazard{"it belongs to signing in, which is done in set-up"};
  }
  if (route.only_reads()) return std::nullopt;
  const auto harm = harm_of_write(route, cast);
  return harm ? std::optional(Hazard{*harm}) : std::nullopt;
}

bool ends_account(const Route& route) {
  const bool deletes_it = route.is("DELETE") && (route.ends_in_slot || is_about_the_actor(route));
  return deletes_it || (!route.ends_in_slot && !route.only_reads() &&
                        mentions(route.last, "ban suspend deactivate disable delete close lock"));
}

}  // namespace rook::mapper
