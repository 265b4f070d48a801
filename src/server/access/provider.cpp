#include "access/provider.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/http/service.h"
#include "rook/http/url.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"
#include "rook/support/tokens.h"
#include "rook/value/json.h"
#include "wire/origin.h"
#include "wire/time.h"

namespace rook::server {
namespace {

constexpr std::chrono::seconds timeout(15);

Refusal provider_fails(const std::string& how) {
  return {502, "the sign-in provider " + how, "The server's operator should check --oidc-issuer."};
}

std::string form_of(const std::vector<std::pair<std::string, std::string>>& fields) {
  std::string form;
  for (const auto& [name, value] : fields) {
    form += fmt::format("{}{}={}", form.empty() ? "" : "&", name, http::percent_encode(value));
  }
  return form;
}

http::ServiceResponse call(const http::ServiceRequest& request) {
  try {
    http::ServiceResponse response = http::call_service(request);
    if (response.failure == http::Failure::none) return response;
    throw provider_fails("cannot be reached: the request " + response.cause);
  } catch (const Interrupted&) {
    throw Refusal(503, "the server is stopping");
  }
}

Fields object_in(const http::Response& response) {
  const auto value = try_parse_json(response.body);
  return Fields(value && value->is_map() ? *value : Value::Map{});
}

std::int64_t max_age_seconds(const http::Response& response) {
  constexpr std::string_view directive = "max-age=";
  constexpr long long longest = 24 * 3600;
  for (const auto& [name, value] : response.headers) {
    const auto at = value.find(directive);
    if (name != "cache-control" || at == std::string::npos) continue;
    return std::clamp(std::strtoll(&value[at + directive.size()], nullptr, 10), 0LL, longest);
  }
  return 0;
}

std::optional<Fields> key_among(const Fields& key_set, const std::optional<std::string>& key_id) {
  const Value* keys = key_set.find("keys");
  if (keys == nullptr || !keys->is_list()) throw provider_fails("lists no keys");
  for (const Value& value : keys->as_list()) {
    const Fields key(value);
    const bool signs =
        key.optional_text("kty") == "RSA" && key.optional_text("use").value_or("sig") == "sig";
    if (signs && (!key_id || key.optional_text("kid") == key_id)) return key;
  }
  return std::nullopt;
}

}  // namespace

Fields Provider::fetch(const std::string& url, Cached& cache, bool must_be_new) {
  std::unique_lock lock(mutex_);
  if (cache.document && !must_be_new && now_ms() < cache.fresh_until_ms) return *cache.document;
  lock.unlock();
  const auto response = call({.method = "GET", .url = url, .timeout = timeout});
  if (response.status != 200) {
    throw provider_fails(fmt::format("answered {} at {}", response.status, url));
  }
  lock.lock();
  cache = {object_in(response), now_ms() + max_age_seconds(response) * 1000};
  return *cache.document;
}

Fields Provider::configuration() {
  const std::string base = issuer_.substr(0, issuer_.find_last_not_of('/') + 1);
  Fields document = fetch(base + "/.well-known/openid-configuration", configuration_);
  if (const auto named = document.optional_text("issuer"); named != issuer_) {
    throw provider_fails(
        fmt::format("calls its issuer '{}', not '{}'", named.value_or(""), issuer_));
  }
  return document;
}

std::string Provider::endpoint(const std::string& name) {
  std::string url = configuration().optional_text(name).value_or("");
  const auto origin = origin_of(url);
  if (!origin || !origin->is_private()) throw provider_fails("has no https:// " + name);
  return url;
}

// A key that is not known may have just been rotated in.
std::optional<Fields> Provider::find_key(const std::optional<std::string>& key_id) {
  const std::string url = endpoint("jwks_uri");
  auto key = key_among(fetch(url, keys_), key_id);
  return key ? key : key_among(fetch(url, keys_, true), key_id);
}

std::string Provider::authorization_url(const Authorization& authorization) {
  const std::string url = endpoint("authorization_endpoint");
  return url + (url.find('?') == std::string::npos ? "?" : "&") +
         form_of({{"response_type", "code"},
                  {"scope", "openid email"},
                  {"client_id", authorization.client.id},
                  {"redirect_uri", authorization.redirect_uri},
                  {"state", authorization.state},
                  {"nonce", authorization.nonce},
                  {"code_challenge", authorization.code_challenge},
                  {"code_challenge_method", "S256"}});
}

Identity Provider::redeem(const Authorization& authorization, const std::string& code,
                          const std::string& code_verifier) {
  const auto& [client_id, secret] = authorization.client;
  http::ServiceRequest request{.method = "POST",
                               .url = endpoint("token_endpoint"),
                               .headers = {{"Content-Type", "application/x-www-form-urlencoded"}},
                               .body = form_of({{"grant_type", "authorization_code"},
                                                {"client_id", client_id},
                                                {"redirect_uri", authorization.redirect_uri},
                                                {"code", code},
                                                {"code_verifier", code_verifier}}),
                               .timeout = timeout};
  if (!secret.empty()) {
    const auto ways = configuration().texts("token_endpoint_auth_methods_supported");
    const std::string pair = http::percent_encode(client_id) + ":" + http::percent_encode(secret);
    if (std::ranges::count(ways, "client_secret_post") > 0) {
      request.body += "&" + form_of({{"client_secret", secret}});
    } else {
      request.headers.emplace_back("Authorization", "Basic " + to_base64(pair));
    }
  }
  const auto response = call(request);
  const Fields reply = object_in(response);
  const auto token = reply.optional_text("id_token");
  if (response.status != 200 || !token) {
    constexpr std::size_t longest_code = 60;
    const std::string error = shorten(reply.optional_text("error").value_or(""), longest_code);
    throw Refusal(401, fmt::format("the provider gave no ID token: {} {}", response.status, error));
  }
  return verify_id_token(*token, {issuer_, client_id, authorization.nonce},
                         [this](const auto& key_id) { return find_key(key_id); });
}

}  // namespace rook::server
