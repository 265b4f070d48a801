#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/model/request.h"
#include "rook/model/rule.h"
#include "rook/model/step.h"

namespace rook::model {

struct App {
  // Shell commands; empty if absent.
  expr::Template setup;
  expr::Template start;
  expr::Template stop;
  expr::Template test;
  expr::Template ready;  // "/" if it gives nothing.
  int start_timeout_s = 60;
  expr::Template image;
  Named<expr::Template> env;
  expr::Template openapi;
  expr::Template base_path;  // Written with no trailing slash.
  std::optional<Request> reset_request;
  bool reset_by_restart = false;

  bool has_reset() const { return reset_request || reset_by_restart; }
};

struct SetupRequest {
  Request request;
  Named<expr::Expression> capture;
};

struct Role {
  std::string name;
  int count = 1;
  bool shared = false;
  std::vector<SetupRequest> setup;
  TemplateNamed<expr::Template> headers;

  // `index` counts from 0: "customer1", or just "admin" where the role has one actor.
  std::string actor_name(int index) const;
};

struct ActorId {
  const Role* role = nullptr;
  int index = 0;

  std::string name() const { return role->actor_name(index); }
};

struct Requirement {
  enum class Owner : std::uint8_t { any, self, other };

  std::string name;
  std::string type;  // An entity type or a role.
  Owner owner = Owner::any;
  std::optional<expr::Expression> where;
};

struct Param {
  enum class Kind : std::uint8_t { integer, decimal, text, choice };

  std::string name;
  Kind kind = Kind::integer;
  // Inclusive, and multiples of unit(). For text, its lengths.
  Number low;
  Number high;
  int places = 0;
  std::vector<Value> choices;
  std::vector<Value> edges;

  bool is_numeric() const { return kind == Kind::integer || kind == Kind::decimal; }
  // The distance between neighbouring numbers.
  Number unit() const;
  // Whether the param gives this value other than as an edge.
  bool in_range(const Value& value) const;
  Value simplest() const;
};

struct Capture {
  std::string type;
  Named<expr::Expression> fields;
};

struct Action {
  std::string name;
  std::vector<std::string> roles;  // Empty if anonymous.
  std::vector<Requirement> requirements;
  std::vector<Param> params;
  Request request;
  std::vector<Capture> captures;
  double weight = 1;
  bool parallel = true;
  bool idempotent = false;
  bool expect_refused = false;  // Its rule is in Model::rules, after those that were written.
};

struct ReaderRequest {
  Request request;
  std::optional<std::string> role;  // Its own `actor`, if it names one.
  std::optional<expr::Expression> select;
  std::optional<Named<expr::Expression>> fields;
};

struct Reader {
  std::string name;
  bool reads_entity = false;  // It is named after an entity type or a role.
  std::vector<ReaderRequest> requests;
  std::vector<std::string> ignore;  // Those of all its requests: field names, or dotted paths.
};

struct Scenario {
  std::string name;
  Sequence steps;
};

struct SearchSettings {
  int max_steps = 12;
  std::int64_t sequences = 20000;
  double seconds = 120;
  double shrink_seconds = 120;
  int replays = 10;
  int timeout_ms = 10000;
  bool restart_fault = false;
  bool retry_fault = false;
};

// One mention of `env.NAME`.
struct EnvUse {
  std::string name;
  Position position;
  bool optional = false;    // The model tests for it with has() somewhere.
  bool in_request = false;  // As opposed to in how the app is run, which --base-url skips.
};

struct Model {
  SourceFile source;
  std::string hash;  // Of the content, so that comments and layout do not change it.
  App app;
  std::vector<Role> roles;
  std::vector<Action> actions;
  std::vector<Reader> readers;
  std::vector<Rule> rules;
  std::vector<Scenario> scenarios;
  SearchSettings search;
  std::vector<EnvUse> env_uses;

  const Role* find_role(std::string_view name) const;
  const Action* find_action(std::string_view name) const;
  const Reader* find_reader(std::string_view name) const;
  const Rule* find_rule(std::string_view id) const;
  // Takes "customer2", "admin" and "admin1".
  std::optional<ActorId> find_actor(std::string_view name) const;
};

}  // namespace rook::model
