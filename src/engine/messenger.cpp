#include "messenger.h"

#include <fmt/format.h>

#include "rook/support/text.h"
#include "rook/value/json.h"
#include "wire_request.h"

namespace rook::engine {
namespace {

constexpr int first_non_2xx = 300;
constexpr int unauthorized = 401;
constexpr int first_server_error = 500;
constexpr std::size_t max_kept_reply_bytes = 4096;

Value headers_as_value(const http::Headers& headers) {
  Value::Map joined;
  joined.reserve(headers.size());
  for (const auto& [name, value] : headers) {
    if (Value* earlier = model::lookup(joined, name)) {
      *earlier = earlier->as_text() + ", " + to_valid_utf8(value);
    } else {
      joined.emplace_back(name, to_valid_utf8(value));
    }
  }
  return joined;
}

}  // namespace

Value Reply::to_value() const {
  Value::Map fields;
  fields.reserve(5);
  fields.emplace_back("status", response.status);
  fields.emplace_back("ok", outcome == Outcome::accepted);
  fields.emplace_back("headers", headers_as_value(response.headers));
  fields.emplace_back("text", to_valid_utf8(response.body));
  fields.emplace_back("body", body);
  return fields;
}

Exchange summarise(const Outgoing& outgoing, const Reply& reply) {
  Exchange exchange{.method = outgoing.wire.method,
                    .target = outgoing.wire.target,
                    .outcome = reply.outcome,
                    .status = reply.response.status,
                    .failure = reply.response.failure};
  if (reply.outcome != Outcome::accepted) {
    exchange.reply = reply.response.body.substr(0, max_kept_reply_bytes);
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
  Session& session = *sessions_.at(outgoing.actor);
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
                          .cookie_header = identity != nullptr ? identity->jar.header() : ""};
  try {
    outgoing.wire = fill_in(*outgoing.request, outgoing.scope, envelope);
  } catch (const Error& error) {
    throw model_error(error, *outgoing.request);
  }
}

Reply Messenger::send_unchanged(const Outgoing& outgoing) {
  ++context_.requests;
  return receive_as_actor(outgoing, transport_.send(outgoing.wire, context_.timeout()));
}

Reply Messenger::send(Outgoing& outgoing) {
  return resend_if_signed_out(outgoing, send_unchanged(outgoing));
}

std::vector<Reply> Messenger::send_together(std::span<Outgoing> members,
                                            std::span<const int> offsets_us) {
  std::vector<http::Request> requests;
  for (const Outgoing& member : members) {
    requests.push_back(member.wire);
  }
  context_.requests += members.size();
  auto responses = transport_.send_together(requests, offsets_us, context_.timeout());

  std::vector<Reply> replies;
  for (std::size_t index = 0; index < members.size(); ++index) {
    Reply reply = receive_as_actor(members[index], std::move(responses[index]));
    replies.push_back(resend_if_signed_out(members[index], std::move(reply)));
  }
  return replies;
}

Reply Messenger::resend_if_signed_out(Outgoing& outgoing, Reply reply) {
  const Entity* actor = outgoing.actor;
  if (reply.response.status != unauthorized || actor == nullptr || !actor->role->shared) {
    return reply;
  }
  log_in(*context_.model().find_actor(actor->name), *sessions_.at(actor), outgoing.logins);
  fill(outgoing);
  return send_unchanged(outgoing);
}

Reply Messenger::receive_as_actor(const Outgoing& outgoing, http::Response response) {
  if (outgoing.actor != nullptr) {
    Session& session = *sessions_.at(outgoing.actor);
    const std::lock_guard lock(session.mutex);
    keep_cookies(session.identity, response.headers);
  } else if (model::lookup(response.headers, "set-cookie") != nullptr) {
    // Nobody keeps it, but it is a secret all the same.
    Identity nobody;
    keep_cookies(nobody, response.headers);
  }
  return receive(outgoing, std::move(response), first_non_2xx);
}

Reply Messenger::receive(const Outgoing& outgoing, http::Response response,
                         int first_refusal) const {
  Reply reply{.response = std::move(response)};
  if (!reply.answered()) return reply;

  const int status = reply.response.status;
  const Outcome otherwise = status >= first_server_error ? Outcome::failed : Outcome::refused;
  reply.outcome = status < first_refusal ? Outcome::accepted : otherwise;
  reply.body = try_parse_json(reply.response.body).value_or(Value());
  if (!outgoing.request->ok) return reply;

  expr::Scope scope(&outgoing.scope);
  scope.bind("response", reply.to_value());
  try {
    reply.outcome = outgoing.request->ok->test(scope) ? Outcome::accepted : otherwise;
  } catch (const Error& error) {
    // An error page need not have the shape that `ok` expects of the app's own replies.
    if (status < first_server_error && status != unauthorized) {
      throw model_error(error, *outgoing.request);
    }
  }
  return reply;
}

void Messenger::keep_cookies(Identity& identity, const http::Headers& headers) {
  if (!identity.jar.update(headers)) return;
  Value::Map cookies;
  for (const auto& [name, value] : identity.jar.cookies()) {
    const Value* known = identity.cookies.find(name);
    if (known == nullptr || known->as_text() != value) context_.add_secret(value);
    cookies.emplace_back(name, value);
  }
  identity.cookies = std::move(cookies);
}

Value Messenger::evaluate(const expr::Expression& expression, const expr::Scope& scope,
                          const model::Request& request) const {
  try {
    return expression.evaluate(scope);
  } catch (const Error& error) {
    const Error located(fmt::format("`{}`: {}", expression.source(), error.what()), error.hint());
    throw model_error(located, request);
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
