#include "rook/engine/trace.h"

#include <fmt/format.h>

#include <algorithm>

namespace rook::engine {

std::string Exchange::describe() const {
  if (failure != http::Failure::none) {
    return fmt::format("{} {} {}", method, target, http::describe(failure));
  }
  return fmt::format("{} {} was answered {}{}{}", method, target, status,
                     redirect.empty() ? "" : ", a redirect to ", redirect);
}

std::string Exchange::advice(std::string otherwise) const {
  constexpr int too_many_requests = 429;
  if (failure == http::Failure::timed_out) {
    return "If the app is only slow, raise `search.timeout_ms`.";
  }
  if (status == too_many_requests) {
    return "rook sends many requests: turn the app's rate limit off, for example in `app.env`.";
  }
  if (!redirect.empty()) {
    return "rook follows no redirect. Ask for the final path, or accept the redirect with `ok`.";
  }
  return otherwise;
}

bool StepRecord::any(Outcome outcome) const {
  return std::ranges::count(exchanges, outcome, &Exchange::outcome) > 0;
}

bool StepRecord::all(Outcome outcome) const {
  return !exchanges.empty() &&
         std::ranges::count(exchanges, outcome, &Exchange::outcome) == std::ssize(exchanges);
}

Verdict Trace::verdict() const {
  if (!breaks.empty()) return Verdict::broken;
  if (!rule_errors.empty()) return Verdict::rule_error;
  return stop ? Verdict::inconclusive : Verdict::held;
}

const Break* Trace::find_break(const model::Rule& rule) const {
  const auto found = std::ranges::find(breaks, &rule, &Break::rule);
  return found == breaks.end() ? nullptr : &*found;
}

model::Sequence Trace::sequence(std::size_t last) const {
  model::Sequence sequence;
  for (std::size_t index = 0; index < steps.size() && index <= last; ++index) {
    sequence.push_back(steps[index].step);
  }
  return sequence;
}

std::size_t count_steps(const model::Sequence& sequence) {
  std::size_t count = 0;
  for (const auto& step : sequence) {
    count += std::max<std::size_t>(1, step.calls.size());
  }
  return count;
}

bool has_step(const model::Sequence& sequence, model::Step::Kind kind) {
  return std::ranges::count(sequence, kind, &model::Step::kind) > 0;
}

}  // namespace rook::engine
