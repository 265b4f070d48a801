#include "messenger.h"

#include <fmt/format.h>

#include "rook/support/text.h"
#include "wire_request.h"

namespace rook::engine {
namespace {

constexpr int first_non_2xx = 300;
constexpr std::size_t max_kept_reply_bytes = 4096;

bool is_signed_out(const Outgoing& outgoing, int status) {
  constexpr int unauthorized = 401;
  return status == unauthorized && outgoing.actor != nullptr && outgoing.actor->role->shared;
}

// An expression most often fails on a reply because that is not the JSON which was expected.
Error in_expression(const Error& error, const expr::Expression& expression,
                    const expr::Scope& scope) {
  const Value* response = scope.find("response");
  const std::string cause = response != nullptr ? explain_missing_body(*response) : "";
  return Error(fmt::format("`{}`: {}{}{}", expression.source(), error.what(),
                           cause.empty() ? "" : "; the request ", cause),
               error.hint());
}

}  // namespace

Exchange summarise(const Outgoing& outgoing, const Reply& reply) {
  Exchange exchange{.method = outgoing.wire.method,
                    .target = outgoing.wire.target,
                    .outcome = reply.outcome,
                    .status = reply.response.status,
                    .failure = reply.response.failure};
  if (reply.outcome != Outcome::accepted) {
    exchange.reply = reply.response.body.substr(0, max_kept_reply_bytes);
    const std::string* location = model::lookup(reply.response.headers, "location");
    if (location != nullptr && exchange.status / 100 == 3) {
      exchange.redirect = to_valid_utf8(*location);
    }
  }
  return exchange;
}

Messenger::Messenger(Context& context, Target& target, http::Transport& transport, World& world)
    : context_(context),
      target_(target),
      transport_(transport),
      world_(world),
      sequence_token_(unique_token()) {
  // Pinned, so that a sequence that runs over midnight sees one date.
  scope_.set_midnight(scope_.midnight());
  scope_.bind("env", context.env());
}

Value Messenger::unique(const std::string& step_token, const Identity* identity) const {
  Value::Map tokens;
  tokens.reserve(3);
  tokens.emplace_back("step", step_token);
  tokens.emplace_back("actor", identity != nullptr ? identity->token : sequence_token_);
  tokens.emplace_back("sequence", sequence_token_);
  return tokens;
}

Outgoing Messenger::prepare(const model::Request& request, const Entity* actor, expr::Scope scope) {
  Outgoing outgoing{
      .request = &request, .actor = actor, .scope = std::move(scope), .token = unique_token()};
  fill(outgoing);
  return outgoing;
}

void Messenger::fill(Outgoing& outgoing) {
  if (outgoing.actor == nullptr) {
    outgoing.scope.bind("actor", Value());
    fill_as(outgoing, nullptr, nullptr);
    return;
  }
  Session& session = *seats_.at(outgoing.actor).session;
  const std::lock_guard lock(session.mutex);
  Entity& actor = world_.at(outgoing.actor->index);
  if (actor.role->shared && actor.captured != session.identity.fields) {
    actor.captured = session.identity.fields;
    actor.refresh();
  }
  outgoing.logins = session.identity.logins;
  outgoing.scope.bind("actor", actor.value);
  fill_as(outgoing, &session.identity, actor.role);
}

void Messenger::fill_as(Outgoing& outgoing, const Identity* identity, const model::Role* role) {
  outgoing.scope.bind("unique", unique(outgoing.token, identity));
  outgoing.scope.bind("cookies", identity != nullptr ? identity->cookies : Value(Value::Map{}));
  const Envelope envelope{.endpoint = target_.instance().endpoint(),
                          .base_path = context_.base_path(),
                          .actor_headers = role != nullptr ? &role->headers : nullptr,
                          .jar = identity != nullptr ? &identity->jar : nullptr};
  try {
    outgoing.wire = fill_in(*outgoing.request, outgoing.scope, envelope);
  } catch (const Error& error) {
    throw model_error(error, *outgoing.request);
  }
}

Reply Messenger::send(Outgoing& outgoing) {
  Reply reply = transmit(outgoing);
  if (!is_signed_out(outgoing, reply.response.status)) return reply;
  sign_in_again(outgoing);
  return transmit(outgoing);
}

std::vector<Reply> Messenger::send_together(std::span<Outgoing> members,
                                            std::span<const int> offsets_us) {
  std::vector<Outgoing*> all;
  for (Outgoing& member : members) {
    all.push_back(&member);
  }
  std::vector<Reply> replies = transmit_together(all, offsets_us);

  // Those that were turned away go together again, or an expired token would hide a race.
  std::vector<Outgoing*> again;
  std::vector<int> offsets_again;
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (!is_signed_out(members[index], replies[index].response.status)) continue;
    sign_in_again(members[index]);
    again.push_back(&members[index]);
    if (index < offsets_us.size()) offsets_again.push_back(offsets_us[index]);
  }
  if (again.empty()) return replies;
  std::vector<Reply> second_replies = transmit_together(again, offsets_again);
  for (std::size_t index = 0; index < again.size(); ++index) {
    Reply& reply = replies[static_cast<std::size_t>(again[index] - members.data())];
    reply = std::move(second_replies[index]);
    reply.was_resent = !is_signed_out(*again[index], reply.response.status);
  }
  return replies;
}

Reply Messenger::transmit(Outgoing& outgoing) {
  ++context_.requests;
  return receive_as_actor(outgoing, transport_.send(outgoing.wire, context_.timeout()));
}

std::vector<Reply> Messenger::transmit_together(std::span<Outgoing* const> members,
                                                std::span<const int> offsets_us) {
  if (members.size() == 1) return {transmit(*members.front())};
  std::vector<http::Request> requests;
  for (const Outgoing* member : members) {
    requests.push_back(member->wire);
  }
  context_.requests += members.size();
  auto responses = transport_.send_together(requests, offsets_us, context_.timeout());

  std::vector<Reply> replies;
  for (std::size_t index = 0; index < members.size(); ++index) {
    replies.push_back(receive_as_actor(*members[index], std::move(responses[index])));
  }
  return replies;
}

Reply Messenger::receive_as_actor(Outgoing& outgoing, http::Response response) {
  if (outgoing.actor != nullptr && !is_signed_out(outgoing, response.status)) note_let_in(outgoing);
  if (model::lookup(response.headers, "set-cookie") != nullptr) keep_cookies(outgoing, response);
  return receive(outgoing, std::move(response), first_non_2xx);
}

Reply Messenger::receive(const Outgoing& outgoing, http::Response response,
                         int first_refusal) const {
  Reply reply = read_reply(std::move(response), first_refusal);
  // An `ok` that looks only at the body would be true of many an error page.
  if (reply.outcome == Outcome::failed || !outgoing.request->ok) return reply;

  const expr::Expression& ok = *outgoing.request->ok;
  expr::Scope scope(&outgoing.scope);
  scope.bind("response", reply.to_value());
  try {
    reply.outcome = ok.test(scope) ? Outcome::accepted : Outcome::refused;
  } catch (const Error& error) {
    if (!reply.is_error_page()) {
      throw model_error(in_expression(error, ok, scope), *outgoing.request);
    }
  }
  return reply;
}

void Messenger::keep_cookies(Outgoing& outgoing, const http::Response& response) {
  if (outgoing.actor != nullptr) {
    Session& session = *seats_.at(outgoing.actor).session;
    const std::lock_guard lock(session.mutex);
    // A late reply to an expired session must not delete the cookies of the next one.
    if (session.identity.logins == outgoing.logins) {
      keep_cookies(session.identity, response.headers);
      outgoing.scope.bind("cookies", session.identity.cookies);
      return;
    }
  }
  // Nobody keeps it, but it is a secret all the same.
  Identity nobody;
  keep_cookies(nobody, response.headers);
}

void Messenger::keep_cookies(Identity& identity, const http::Headers& headers) {
  if (!identity.jar.update(headers)) return;
  for (const http::Cookie& cookie : identity.jar.cookies()) {
    const Value* known = identity.cookies.find(cookie.name);
    if (known == nullptr || known->as_text() != cookie.value) context_.add_secret(cookie.value);
  }
  Value::Map cookies;
  for (const auto& [name, value] : identity.jar.by_name()) {
    cookies.emplace_back(name, to_valid_utf8(value));
  }
  identity.cookies = std::move(cookies);
}

Value Messenger::evaluate(const expr::Expression& expression, const expr::Scope& scope,
                          const model::Request& request) const {
  try {
    return expression.evaluate(scope);
  } catch (const Error& error) {
    throw model_error(in_expression(error, expression, scope), request);
  }
}

Value Messenger::evaluate(const model::Named<expr::Expression>& fields, const expr::Scope& scope,
                          const model::Request& request) const {
  Value::Map values;
  for (const auto& [name, expression] : fields) {
    values.emplace_back(name, evaluate(expression, scope, request));
  }
  return values;
}

Stopped Messenger::model_error(const Error& error, const model::Request& request) const {
  const auto [line, column] = request.position;
  return {.stop = {
              .cause = Stop::Cause::model_error,
              .message = fmt::format("{}:{}:{}: in {} {}: {}", context_.model().source.name, line,
                                     column, request.method, request.target.source(), error.what()),
              .hint = error.hint()}};
}

}  // namespace rook::engine
