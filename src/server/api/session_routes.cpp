#include <cstdio>

#include "api/routes.h"
#include "rook/support/text.h"

namespace rook::server {
namespace {

http::Reply redirect(const std::string& location) {
  return {.status = 303, .headers = {{"Location", location}}};
}

http::Reply let_browser_in(Services& services, const Account& account) {
  http::Reply reply = redirect("/");
  const Session session = services.sessions.open(account);
  reply.headers.emplace_back("Set-Cookie", services.gate.session_cookie(session.token));
  return reply;
}

// The page is told only the kind of failure, so that no link can put words on it.
http::Reply turn_browser_away(const Refusal& refusal) {
  std::fprintf(stderr, "A sign-in failed: %s\n", printable(refusal.what()).c_str());
  return redirect(refusal.status() == 403 ? "/?sign_in_error=not_allowed"
                                          : "/?sign_in_error=failed");
}

SignIns& sign_ins_of(const Call& call) {
  if (SignIns* sign_ins = call.services.gate.sign_ins()) return *sign_ins;
  throw Refusal(404, "this server has no sign-in",
                "Give --server the whole link that `rook serve` printed, with its token.");
}

http::Reply show_session(const Call& call) {
  const Gate& gate = call.services.gate;
  Value user;
  if (const auto session = gate.identify(call.request)) {
    user =
        Value::Map{{"name", session->account.name}, {"expires_at", or_null(session->expires_at)}};
  }
  return json_reply(
      Value::Map{{"sign_in", gate.sign_ins() != nullptr ? "oidc" : "link"}, {"user", user}});
}

http::Reply sign_out(const Call& call) {
  call.services.sessions.revoke(call.session);
  return {.status = 204, .headers = {{"Set-Cookie", call.services.gate.session_cookie("")}}};
}

http::Reply begin_in_browser(const Call& call) {
  const Gate& gate = call.services.gate;
  SignIns& sign_ins = sign_ins_of(call);
  // The state's cookie must be set at the name that the provider sends the browser back to.
  const bool is_elsewhere =
      origin_of("http://" + call.request.header("host"))->host != gate.origin().host;
  if (is_elsewhere && !call.request.query.contains("moved")) {
    return redirect(gate.origin().text + "/auth/login?moved=1");
  }
  try {
    const auto begun = sign_ins.begin_for_browser(gate.origin().text + "/auth/callback");
    http::Reply reply = redirect(begun.authorization_url);
    reply.headers.emplace_back("Set-Cookie", gate.state_cookie(begun.state));
    return reply;
  } catch (const Refusal& refusal) {
    return turn_browser_away(refusal);
  }
}

http::Reply finish_in_browser(const Call& call) {
  SignIns& sign_ins = sign_ins_of(call);
  const std::string state = call.request.parameter("state");
  if (!call.services.gate.has_state_cookie(call.request, state)) {
    return turn_browser_away({401, "its state is not that of this browser"});
  }
  if (call.request.query.contains("error")) return redirect("/?sign_in_error=denied");
  try {
    const Account account = sign_ins.finish(state, call.request.parameter("code"), std::nullopt);
    http::Reply reply = let_browser_in(call.services, account);
    reply.headers.emplace_back("Set-Cookie", call.services.gate.state_cookie(""));
    return reply;
  } catch (const Refusal& refusal) {
    return turn_browser_away(refusal);
  }
}

http::Reply begin_in_terminal(const Call& call) {
  SignIns& sign_ins = sign_ins_of(call);
  const Fields body = call.body();
  const auto [url, state] =
      sign_ins.begin_for_terminal(body.text("redirect_uri"), body.text("code_challenge"));
  return json_reply(Value::Map{{"authorization_url", url}, {"state", state}}, 201);
}

Account prove_account(const Call& call) {
  const Fields body = call.body();
  const auto link_token = body.optional_text("link_token");
  if (!link_token) {
    return sign_ins_of(call).finish(body.text("state"), body.text("code"),
                                    body.text("code_verifier"));
  }
  if (auto account = call.services.gate.account_of_link(*link_token)) return std::move(*account);
  throw Refusal(401, "the link's token is wrong", "`rook serve` prints a new link at each start.");
}

http::Reply finish_in_terminal(const Call& call) {
  const Session session = call.services.sessions.open(prove_account(call));
  return json_reply(Value::Map{{"token", session.token},
                               {"name", session.account.name},
                               {"expires_at", or_null(session.expires_at)}},
                    201);
}

}  // namespace

// The redirect takes the token out of the address bar.
std::optional<http::Reply> enter_by_link(Services& services, const http::Incoming& request) {
  if (request.method != "GET" || request.path != "/" || !request.query.contains("token")) {
    return std::nullopt;
  }
  const auto account = services.gate.account_of_link(request.parameter("token"));
  return account ? let_browser_in(services, *account) : redirect("/");
}

std::vector<Route> session_routes() {
  return {{"GET", "/api/session", show_session, true},
          {"DELETE", "/api/session", sign_out},
          {"GET", "/auth/login", begin_in_browser, true},
          {"GET", "/auth/callback", finish_in_browser, true},
          {"POST", "/api/sign-ins", begin_in_terminal, true},
          {"POST", "/api/sessions", finish_in_terminal, true}};
}

}  // namespace rook::server
