#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rook/app/instance.h"
#include "rook/engine/world.h"
#include "rook/http/message.h"
#include "rook/model/model.h"

// What one execution leaves behind. Text from the app is not yet redacted here.
namespace rook::engine {

enum class Outcome : std::uint8_t { accepted, refused, failed };

struct Exchange {
  std::string method;
  std::string target;
  Outcome outcome = Outcome::failed;
  int status = 0;
  http::Failure failure = http::Failure::none;
  std::string reply;     // The start of the body, kept only if the request was not accepted.
  std::string redirect;  // Likewise, where a 3xx leads.

  // "POST /orders was answered 409", "GET /orders/1 got no reply in time".
  std::string describe() const;
  // What to do about a timeout, a redirect or a rate limit; for anything else, `otherwise`.
  std::string advice(std::string otherwise = {}) const;
};

struct StepRecord {
  model::Step step;                 // With what it captured and how it was answered.
  std::vector<Exchange> exchanges;  // One for each call, or for the request that a retry repeats.
  std::size_t position = 0;         // Among the steps offered, of which some may have been skipped.
  std::vector<std::size_t> members;  // Likewise, for each call among those of the step offered.
  // Some members of the group were sent again after a 401, and so did not meet the others.
  bool was_split = false;

  bool any(Outcome outcome) const;
  bool all(Outcome outcome) const;
};

// All that was known after a step.
struct Sight {
  std::vector<Value> responses;  // One for each exchange; null if there was no reply.
  std::vector<Entity> entities;
  Value state;
};

// One leaf of an entity with two different values. A missing leaf is empty.
struct Difference {
  std::string field;     // As it is learned and skipped: "order.items[].qty".
  std::string location;  // As it is shown: "order1.items[0].qty".
  std::optional<Value> left;
  std::optional<Value> right;

  bool is_between_times() const;
};

struct Break {
  const model::Rule* rule = nullptr;
  std::size_t step = 0;
  Value observed;
  std::string explanation;
  std::vector<Difference> differences;  // For the builtins that compare entities.
  bool crashed = false;
};

struct RuleError {
  const model::Rule* rule = nullptr;
  std::string message;
  std::string hint;
};

// Why a sequence ended before its steps did.
struct Stop {
  enum class Cause : std::uint8_t {
    no_reply,
    set_up_failed,
    reading_failed,
    fault_impossible,
    dropped_connection,
    actor_replaced,
    model_error,
    cancelled,
  };

  Cause cause = Cause::no_reply;
  std::string message;
  std::string hint;
  std::string reply;  // What the app said, if it refused.
};

enum class Verdict : std::uint8_t { held, broken, rule_error, inconclusive };

struct Trace {
  std::vector<StepRecord> steps;
  std::vector<Sight> sights;           // One for each step, if the run was asked to keep them.
  std::vector<Break> breaks;           // The first for each rule.
  std::vector<RuleError> rule_errors;  // Likewise.
  std::map<const model::Rule*, std::size_t> checks;
  // Skipped as unstable in this sequence only, since it did not have the instance to itself.
  std::vector<std::string> unsettled_fields;
  std::optional<Stop> stop;
  app::Health health = app::Health::up;
  std::string log_tail;  // Set if the app is not up.
  std::chrono::microseconds duration{};

  Verdict verdict() const;
  const Break* find_break(const model::Rule& rule) const;
  // The steps up to and including `last`, ready to run again.
  model::Sequence sequence(std::size_t last = SIZE_MAX) const;
};

// A group counts its members, and a fault counts one.
std::size_t count_steps(const model::Sequence& sequence);
bool has_step(const model::Sequence& sequence, model::Step::Kind kind);

}  // namespace rook::engine
