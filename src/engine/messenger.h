#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reply.h"
#include "rook/engine/context.h"
#include "rook/engine/target.h"
#include "rook/engine/trace.h"
#include "rook/engine/world.h"
#include "session.h"

namespace rook::engine {

// Thrown to end a sequence early; Execution turns it into the trace's stop.
struct Stopped {
  Stop stop;
  std::optional<Exchange> exchange;  // The request that went wrong, if one did.
};

// A request that is filled in and ready to go.
struct Outgoing {
  const model::Request* request = nullptr;
  const Entity* actor = nullptr;  // Null if anonymous.
  expr::Scope scope;
  http::Request wire;
  std::string token;  // `unique.step`
  int logins = 0;     // Of the actor, when it was filled in.
};

Exchange summarise(const Outgoing& outgoing, const Reply& reply);

// Sends the requests of one sequence as its actors, whom it sets up and keeps signed in.
class Messenger {
 public:
  Messenger(Context& context, Target& target, http::Transport& transport, World& world);

  // The parent of every scope in this sequence.
  const expr::Scope& scope() const { return scope_; }

  // Sets the actor up if the sequence has not used it yet.
  const Entity& actor(const model::ActorId& id);

  Outgoing prepare(const model::Request& request, const Entity* actor, expr::Scope scope);
  // What a shared actor is answered 401 is filled in and sent once more, after a new set-up.
  Reply send(Outgoing& outgoing);
  std::vector<Reply> send_together(std::span<Outgoing> members, std::span<const int> offsets_us);
  // A shared actor whose new set-up, in the middle of this sequence, signed up another user.
  const Entity* replaced_actor() const { return replaced_actor_; }

  // These two end the sequence with an error in the model if the expression cannot be evaluated.
  Value evaluate(const expr::Expression& expression, const expr::Scope& scope,
                 const model::Request& request) const;
  Value evaluate(const model::Named<expr::Expression>& fields, const expr::Scope& scope,
                 const model::Request& request) const;
  Stopped model_error(const Error& error, const model::Request& request) const;

 private:
  // An actor's part in this sequence.
  struct Seat {
    std::shared_ptr<Session> session;
    std::optional<int> logins;  // At its latest request that the app let in.
  };

  void fill(Outgoing& outgoing);
  void fill_as(Outgoing& outgoing, const Identity* identity, const model::Role* role);
  Reply receive(const Outgoing& outgoing, http::Response response, int first_refusal) const;
  Reply receive_as_actor(Outgoing& outgoing, http::Response response);
  Reply transmit(Outgoing& outgoing);
  std::vector<Reply> transmit_together(std::span<Outgoing* const> members,
                                       std::span<const int> offsets_us);
  void sign_in_again(Outgoing& outgoing);
  void note_let_in(const Outgoing& outgoing);
  void keep_cookies(Outgoing& outgoing, const http::Response& response);
  void keep_cookies(Identity& identity, const http::Headers& headers);
  void log_in(const model::ActorId& id, Session& session, int failed_logins);
  Identity set_up(const model::ActorId& id);
  void remember_secret_fields(const model::Role& role, const Value& captured);
  void remember_encoded_headers(const model::ActorId& id, const Identity& identity);
  Value unique(const std::string& step_token, const Identity* identity) const;

  Context& context_;
  Target& target_;
  http::Transport& transport_;
  World& world_;
  expr::Scope scope_;
  std::string sequence_token_;
  std::map<const Entity*, Seat> seats_;
  const Entity* replaced_actor_ = nullptr;
};

}  // namespace rook::engine
