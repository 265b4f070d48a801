#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "messenger.h"

#include "rook/support/secret_names.h"
#include "wire_request.h"

// The part of Messenger that signs actors in.
namespace rook::engine {
namespace {

constexpr int first_refusal_in_set_up = 400;

bool uses_actor_field(const expr::Template& header, const std::string& field) {
  return std::ranges::any_of(header.references(), [&](const expr::Reference& reference) {
    const auto& path = reference.path;
    return path[0] == "actor" && (path.size() == 1 || path[1] == field);
  });
}

// Whether a header computes its credential, as Basic authentication does with base64().
bool encodes_credential(const expr::Template& header) {
  return header.source().find("base64") != std::string::npos;
}

// A set-up that sends a fresh token makes another user each time.
bool signs_up(const model::Role& role) {
  return std::ranges::any_of(role.setup, [](const model::SetupRequest& step) {
    return std::ranges::any_of(step.request.references(), [](const expr::Reference& reference) {
      return reference.path[0] == "unique";
    });
  });
}

Value describe_actor(const model::ActorId& id, const Value& fields) {
  Entity actor{.name = id.name(), .owner = id.name(), .role = id.role, .captured = fields};
  actor.refresh();
  return actor.value;
}

}  // namespace

const Entity& Messenger::actor(const model::ActorId& id) {
  if (const Entity* known = world_.find(id.name())) return *known;

  auto session = id.role->shared ? target_.shared_session(id.name()) : std::make_shared<Session>();
  log_in(id, *session, 0);
  const std::lock_guard lock(session->mutex);
  const Entity& actor = world_.add_actor(id, session->identity.fields);
  seats_.emplace(&actor, Seat{.session = session});
  return actor;
}

void Messenger::sign_in_again(Outgoing& outgoing) {
  const model::ActorId id = *context_.model().find_actor(outgoing.actor->name);
  log_in(id, *seats_.at(outgoing.actor).session, outgoing.logins);
  fill(outgoing);
}

void Messenger::note_let_in(const Outgoing& outgoing) {
  const auto earlier = std::exchange(seats_.at(outgoing.actor).logins, outgoing.logins);
  if (earlier && *earlier != outgoing.logins && signs_up(*outgoing.actor->role)) {
    replaced_actor_ = outgoing.actor;
  }
}

void Messenger::log_in(const model::ActorId& id, Session& session, int failed_logins) {
  const std::lock_guard one_at_a_time(session.login_mutex);
  {
    const std::lock_guard lock(session.mutex);
    if (session.identity.logins > failed_logins) return;
  }
  Identity identity = set_up(id);
  identity.logins = failed_logins + 1;
  const std::lock_guard lock(session.mutex);
  session.identity = std::move(identity);
}

Identity Messenger::set_up(const model::ActorId& id) {
  Identity identity{.token = unique_token()};
  for (const auto& [request, capture] : id.role->setup) {
    Outgoing outgoing{.request = &request, .scope = expr::Scope(&scope_), .token = unique_token()};
    outgoing.scope.bind("actor", describe_actor(id, identity.fields));
    fill_as(outgoing, &identity, nullptr);

    ++context_.requests;
    http::Response response = transport_.send(outgoing.wire, context_.timeout());
    keep_cookies(identity, response.headers);
    outgoing.scope.bind("cookies", identity.cookies);
    const Reply reply = receive(outgoing, std::move(response), first_refusal_in_set_up);
    if (reply.outcome != Outcome::accepted) {
      const Exchange exchange = summarise(outgoing, reply);
      throw Stopped{{.cause = Stop::Cause::set_up_failed,
                     .message = fmt::format("the set-up of role '{}' failed: {}", id.role->name,
                                            exchange.describe()),
                     .hint = exchange.advice(
                         fmt::format("Check the request at {}:{}, and the values that it uses.",
                                     context_.model().source.name, request.position.line))},
                    exchange};
    }
    outgoing.scope.bind("response", reply.to_value());
    const Value captured = evaluate(capture, outgoing.scope, request);
    remember_secret_fields(*id.role, captured);
    identity.fields = overlay(identity.fields, captured);
  }
  remember_encoded_headers(id, identity);
  return identity;
}

void Messenger::remember_secret_fields(const model::Role& role, const Value& captured) {
  for (const auto& field : captured.as_map()) {
    const auto uses_it = [&](const auto& header) {
      return uses_actor_field(header.second, field.first);
    };
    if (sounds_secret(field.first) || std::ranges::any_of(role.headers, uses_it)) {
      context_.add_secret(field.second);
    }
  }
}

void Messenger::remember_encoded_headers(const model::ActorId& id, const Identity& identity) {
  for (const auto& [name, header] : id.role->headers) {
    if (!encodes_credential(header)) continue;
    expr::Scope scope(&scope_);
    scope.bind("actor", describe_actor(id, identity.fields));
    scope.bind("unique", unique("", &identity));
    scope.bind("cookies", identity.cookies);
    try {
      const std::string value = header.render(scope);
      context_.add_secret(value.substr(value.rfind(' ') + 1));
    } catch (const Error&) {
      // The first request that carries the header reports this, with its position.
      continue;
    }
  }
}

}  // namespace rook::engine
