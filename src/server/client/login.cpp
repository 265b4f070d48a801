#include <fmt/format.h>

#include <mutex>

#include "client/connection.h"
#include "client/credentials.h"
#include "rook/http/listener.h"
#include "rook/server/client.h"
#include "rook/server/server.h"
#include "rook/support/interrupt.h"
#include "rook/support/tokens.h"
#include "wire/origin.h"

namespace rook::server {
namespace {

using namespace std::chrono_literals;

http::Reply text_reply(int status, const std::string& text) {
  return {status, "text/plain; charset=utf-8", text + "\n"};
}

// Waits on this machine for the browser that the provider sends back.
class Callback {
 public:
  explicit Callback(int port) : listener_("127.0.0.1", port) {
    listener_.start({.headers = {{"X-Content-Type-Options", "nosniff"}},
                     .answer = [this](const auto& request) { return take(request); },
                     .refuse = text_reply});
  }

  std::string url() const { return fmt::format("http://127.0.0.1:{}/callback", listener_.port()); }

  http::Incoming wait() {
    for (const auto deadline = Clock::now() + 10min; Clock::now() < deadline; sleep_for(20ms)) {
      const std::lock_guard lock(mutex_);
      if (visit_) return *visit_;
    }
    throw Error("the sign-in was not finished within 10 minutes", "Run `rook login` again.");
  }

 private:
  http::Reply take(const http::Incoming& request) {
    if (request.path != "/callback") return text_reply(404, "There is nothing here.");
    const std::lock_guard lock(mutex_);
    if (!visit_) visit_ = request;
    return text_reply(200, "You can close this tab. Your terminal says how the sign-in went.");
  }

  std::mutex mutex_;
  std::optional<http::Incoming> visit_;
  http::Listener listener_;
};

// Gives what the server trades for a session.
Value visit_provider(const Connection& server, const LoginOptions& options) {
  const std::string verifier = new_token();
  Callback callback(options.callback_port);
  const Fields begun = server.call(
      "POST", "/api/sign-ins",
      Value::Map{{"redirect_uri", callback.url()}, {"code_challenge", challenge_of(verifier)}});
  const std::string url = begun.text("authorization_url");
  if (!origin_of(url)) throw Error("the server gave no web address to sign in at");
  options.visit(url);

  const http::Incoming visit = callback.wait();
  if (!is_same_token(visit.parameter("state"), begun.text("state"))) {
    throw Error("the browser came back with the wrong state, so not from this sign-in",
                "Run `rook login` again, and open the link that it gives.");
  }
  if (visit.query.contains("error")) {
    throw Error("the provider did not sign you in: " + visit.parameter("error"));
  }
  return Value::Map{{"state", begun.text("state")},
                    {"code", visit.parameter("code")},
                    {"code_verifier", verifier}};
}

// Gives the reason if it could not.
std::string revoke(const Credentials& credentials) {
  try {
    Connection{credentials.server, credentials.token}.call("DELETE", "/api/session");
  } catch (const Refusal& refusal) {
    if (refusal.status() != 401) return refusal.what();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace

Login log_in(const LoginOptions& options) {
  const auto earlier = load_credentials(options.home);
  const auto url = options.server ? options.server : last_server(options.home);
  const Connection link =
      Connection::to(url.value_or(fmt::format("http://127.0.0.1:{}", default_port)));
  const Connection server{link.origin};
  const Value proof =
      link.token.empty() ? visit_provider(server, options) : Value::Map{{"link_token", link.token}};
  const Fields session = server.call("POST", "/api/sessions", proof);
  const Credentials credentials{server.origin, session.text("token"), session.text("name"),
                                session.text("expires_at")};
  save_credentials(options.home, credentials);
  // Its token is gone from here, so nobody could end it later.
  if (earlier) revoke(*earlier);
  return {server.origin, credentials.name, credentials.expires_at, credentials_file(options.home)};
}

Logout log_out(const std::filesystem::path& home) {
  const auto credentials = load_credentials(home);
  if (!credentials) return {};
  Logout logout{true, credentials->server, revoke(*credentials)};
  std::error_code error;
  std::filesystem::remove(credentials_file(home), error);
  if (error) {
    throw Error(
        fmt::format("cannot delete {}: {}", credentials_file(home).string(), error.message()));
  }
  return logout;
}

}  // namespace rook::server
