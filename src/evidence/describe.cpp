#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rook/evidence/counterexample.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::evidence {
namespace {

constexpr std::size_t longest_text = 1000;
constexpr std::size_t longest_reply = 200;
constexpr std::size_t most_items = 50;
constexpr std::size_t most_values = 2000;
constexpr int deepest = 10;

// Redacted before it is cut, or a few characters of a secret would survive.
std::string safe_text(std::string_view text, std::size_t longest, const Secrets& secrets) {
  constexpr std::size_t far_more_than_is_kept = 64 << 10;
  return shorten(to_valid_utf8(secrets.redact(text.substr(0, far_more_than_is_kept))), longest);
}

// Makes a value from the app fit for a file: without secrets, and of a size that people can read.
class Trimmer {
 public:
  explicit Trimmer(const Secrets& secrets) : secrets_(secrets) {}

  Value trim(const Value& value, int depth) {
    ++values_;
    if (value.is_text()) return trim_text(value.as_text());
    if (value.is_number()) {
      const std::string digits = value.as_number().to_string();
      return secrets_.redact(digits) == Secrets::mask ? Value(std::string(Secrets::mask)) : value;
    }
    if (!value.is_list() && !value.is_map()) return value;
    if (depth == deepest) return fmt::format("[cut: {}]", describe(value.kind()));
    return value.is_list() ? trim_list(value.as_list(), depth) : trim_map(value.as_map(), depth);
  }

 private:
  bool is_full(std::size_t items) const { return items == most_items || values_ >= most_values; }

  std::string trim_text(const std::string& text) const {
    const std::string whole = to_valid_utf8(secrets_.redact(text));
    const std::string kept = shorten(whole, longest_text);
    return kept == whole ? kept : kept + " [cut]";
  }

  Value trim_list(const Value::List& items, int depth) {
    Value::List kept;
    for (const Value& item : items) {
      if (is_full(kept.size())) {
        kept.emplace_back(fmt::format("[cut: {} more]", items.size() - kept.size()));
        break;
      }
      kept.push_back(trim(item, depth + 1));
    }
    return kept;
  }

  Value trim_map(const Value::Map& fields, int depth) {
    Value::Map kept;
    for (const auto& [name, value] : fields) {
      if (depth > 0 && is_full(kept.size())) {
        kept.emplace_back("[cut]", fmt::format("{} more", fields.size() - kept.size()));
        break;
      }
      kept.emplace_back(trim_text(name), trim(value, depth + 1));
    }
    return kept;
  }

  const Secrets& secrets_;
  std::size_t values_ = 0;
};

Value state_of(const engine::Sight& sight) {
  Value::Map entities;
  for (const engine::Entity& entity : sight.entities) {
    if (entity.role == nullptr) entities.emplace_back(entity.name, entity.value);
    // What an actor's set-up captured is no part of the story.
    if (entity.role != nullptr && !entity.reading.is_null()) {
      entities.emplace_back(entity.name, entity.reading);
    }
  }
  if (sight.state.is_map() && !sight.state.as_map().empty()) {
    entities.emplace_back("state", sight.state);
  }
  return entities;
}

// None, rather than make the file too large to read.
std::vector<Value> states_of(const engine::Trace& trace, std::size_t steps,
                             const Secrets& secrets) {
  constexpr std::size_t most_bytes = 512 << 10;
  std::vector<Value> states;
  std::size_t bytes = 0;
  for (std::size_t step = 0; step < std::min(steps, trace.sights.size()); ++step) {
    states.push_back(Trimmer(secrets).trim(state_of(trace.sights[step]), 0));
    bytes += states.back().weight();
    if (bytes > most_bytes) return {};
  }
  return states;
}

}  // namespace

const SentRequest* Counterexample::find_request(std::size_t step, std::size_t member) const {
  for (const SentRequest& sent : requests) {
    if (sent.step == step && member-- == 0) return &sent;
  }
  return nullptr;
}

int Counterexample::replays_to_be_sure() const {
  constexpr double fewest = 10;
  constexpr double most = 10000;
  if (times_broken >= times_run) return static_cast<int>(fewest);
  const double rate = std::max<double>(times_broken, 0.5) / times_run;
  return static_cast<int>(
      std::clamp(std::ceil(std::log(0.001) / std::log(1 - rate)), fewest, most));
}

Counterexample describe_steps(const engine::Trace& trace, std::size_t last_step,
                              const Secrets& secrets) {
  Counterexample described{.steps = trace.sequence(last_step)};
  described.states = states_of(trace, described.steps.size(), secrets);
  for (std::size_t step = 0; step < described.steps.size(); ++step) {
    for (const engine::Exchange& exchange : trace.steps[step].exchanges) {
      const bool answered = exchange.failure == http::Failure::none;
      described.requests.push_back({
          .step = step,
          .request = exchange.method + " " + safe_text(exchange.target, longest_text, secrets),
          .status = answered ? std::optional(exchange.status) : std::nullopt,
          .reply = answered ? safe_text(exchange.reply, longest_reply, secrets)
                            : std::string(http::describe(exchange.failure)),
      });
    }
  }
  return described;
}

Counterexample describe_break(const engine::Trace& trace, const engine::Break& broken,
                              const Secrets& secrets) {
  Counterexample described = describe_steps(trace, broken.step, secrets);
  described.rule = *broken.rule;
  described.violated_at_step = broken.step;
  described.observed = Trimmer(secrets).trim(broken.observed, 0);
  described.explanation = safe_text(broken.explanation, longest_text, secrets);
  return described;
}

}  // namespace rook::evidence
