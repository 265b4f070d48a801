#include "access/gate.h"

#include <fmt/format.h>

#include "rook/support/text.h"
#include "rook/support/tokens.h"

namespace rook::server {
namespace {

constexpr const char* local_user = "local";

Origin public_origin(const Settings& settings, int port) {
  const std::string& address = settings.address;
  if (settings.public_url.empty() && (address == "0.0.0.0" || address == "::")) {
    throw Error(fmt::format("--bind {} needs --url", address),
                "Give the address that users will open, such as --url https://rook.example.com.");
  }
  const std::string host = address.find(':') == std::string::npos ? address : "[" + address + "]";
  const std::string url =
      settings.public_url.empty() ? fmt::format("http://{}:{}", host, port) : settings.public_url;
  const auto origin = origin_of(url);
  const auto path = url.find('/', url.find("//") + 2);
  if (!origin || (path != std::string::npos && path + 1 != url.size())) {
    throw Error(fmt::format("'{}' is not an http:// or https:// address without a path", url));
  }
  return *origin;
}

void check_allowed_entry(const std::string& entry) {
  const std::string domain = entry.substr(entry.rfind('@') + 1);
  if (domain.empty() || domain.starts_with('.') || entry.find_first_of("* ") != std::string::npos) {
    throw Error(fmt::format("--allow takes an email address or a domain, not '{}'", entry));
  }
}

std::string bearer_token(const http::Incoming& request) {
  constexpr std::string_view scheme = "bearer ";
  const std::string header = request.header("authorization");
  return lower_ascii(header).starts_with(scheme) ? header.substr(scheme.size()) : "";
}

}  // namespace

void check_access_settings(const Settings& settings) {
  const SignInSettings& sign_in = settings.sign_in;
  const char* how = "Pass --oidc-client-id ID, and --allow with an email address or a domain.";
  if (!sign_in.is_on() && settings.address != "127.0.0.1") {
    throw Error(fmt::format("--bind {} needs sign-in", settings.address), how);
  }
  if (!public_origin(settings, default_port).is_loopback() && !sign_in.is_on()) {
    throw Error("a --url that others can reach needs sign-in", how);
  }
  if (!sign_in.is_on() && (!sign_in.allowed.empty() || !sign_in.terminal.id.empty())) {
    throw Error("sign-in needs a client at the provider", how);
  }
  if (!sign_in.is_on()) return;
  if (sign_in.allowed.empty()) throw Error("sign-in needs a list of who is allowed", how);
  for (const std::string& entry : sign_in.allowed) {
    check_allowed_entry(entry);
  }
  const auto issuer = origin_of(sign_in.issuer);
  if (!issuer || !issuer->is_private()) throw Error("--oidc-issuer takes an https:// URL");
}

Gate::Gate(const Settings& settings, int port, Sessions& sessions)
    : origin_(public_origin(settings, port)), port_(port), sessions_(sessions) {
  if (settings.sign_in.is_on()) {
    sign_ins_ = std::make_unique<SignIns>(settings.sign_in);
  } else {
    link_token_ = new_token();
  }
}

std::string Gate::link() const {
  return origin_.text + (sign_ins_ ? "/" : "/?token=" + link_token_);
}

void Gate::check_site(const http::Incoming& request) const {
  // Any port will do, as behind `ssh -L`: a site that rebinds its DNS still sends its own name.
  const std::string host = request.header("host");
  const auto asked =
      host.find_first_of("@/?") == std::string::npos ? origin_of("http://" + host) : std::nullopt;
  if (!asked || (asked->host != origin_.host && !asked->is_loopback())) {
    throw Refusal(403, "the Host header does not name this server",
                  "Its operator gives its name with `rook serve --url`.");
  }
  const std::string from = request.header("origin");
  const std::string site = request.header("sec-fetch-site");
  const bool is_foreign =
      request.headers.contains("origin") && from != asked->text && from != origin_.text;
  // An app under test is on the same site as the server, at another port.
  const bool is_embedded = request.path.starts_with("/api/") && site.ends_with("-site");
  if (is_foreign || is_embedded) throw Refusal(403, "the request comes from another site");
}

std::optional<Account> Gate::account_of_link(const std::string& token) const {
  if (sign_ins_ || !is_same_token(token, link_token_)) return std::nullopt;
  return Account{local_user, local_user};
}

std::optional<Session> Gate::identify(const http::Incoming& request) const {
  const std::string bearer = bearer_token(request);
  if (const auto account = account_of_link(bearer.empty() ? request.parameter("token") : bearer)) {
    return Session{*account};
  }
  const std::string token = bearer.empty() ? request.cookie(cookie_name("session")) : bearer;
  auto session = token.empty() ? std::nullopt : sessions_.find(token);
  if (!session) return std::nullopt;
  const Account& account = session->account;
  const bool is_welcome = sign_ins_ ? sign_ins_->allows(account) : account.id == local_user;
  return is_welcome ? session : std::nullopt;
}

Session Gate::admit(const http::Incoming& request) const {
  if (auto session = identify(request)) return std::move(*session);
  throw Refusal(401, "you are not signed in, or your session has ended",
                sign_ins_ ? fmt::format("Run `rook login --server {}`.", origin_.text)
                          : "Use the whole link that `rook serve` printed, with its token.");
}

// Browsers keep cookies by host alone, and there may be another rook at another port.
std::string Gate::cookie_name(const char* purpose) const {
  return fmt::format("rook_{}_{}", purpose, port_);
}

std::string Gate::session_cookie(const std::string& token) const {
  return fmt::format("{}={}; Path=/api; Max-Age={}; HttpOnly; SameSite=Strict{}",
                     cookie_name("session"), token, token.empty() ? 0 : Sessions::lifetime_seconds,
                     origin_.is_secure() ? "; Secure" : "");
}

// It is lax, since it must come along when the provider sends the browser back.
std::string Gate::state_cookie(const std::string& state) const {
  return fmt::format("{}={}; Path=/auth; Max-Age={}; HttpOnly; SameSite=Lax{}",
                     cookie_name("state"), state, state.empty() ? 0 : 600,
                     origin_.is_secure() ? "; Secure" : "");
}

bool Gate::has_state_cookie(const http::Incoming& request, const std::string& state) const {
  return !state.empty() && is_same_token(request.cookie(cookie_name("state")), state);
}

}  // namespace rook::server
