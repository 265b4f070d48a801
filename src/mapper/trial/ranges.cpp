#include <algorithm>

#include "trial/recipes.h"
#include "trial/stages.h"

// A limit may be the app's own, or the state's, such as a balance. So each is measured after steps
// that were themselves as generous as the app allows.
namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using model::Param;

class Gauge {
 public:
  explicit Gauge(Ledger& ledger) : ledger_(ledger) {}

  void measure(DraftAction& action);

 private:
  // Empty if the steps before the last were not accepted.
  std::optional<Answer> send_with(Script script, const std::string& param, const Value& value);
  bool accepts(const Script& script, const std::string& param, const Value& value);
  Number highest_accepted(const Script& script, const Param& param, const Answer& refusal);
  void narrow_number(const Script& script, Param& param);
  void narrow_text(const Script& script, Param& param);
  void sift_choices(const Script& script, Param& param);

  Ledger& ledger_;
  std::map<std::string, model::Named<Value>> generous_;  // By action.
};

std::optional<Answer> Gauge::send_with(Script script, const std::string& param,
                                       const Value& value) {
  *model::lookup(script.back().params, param) = value;
  const Run run = ledger_.run(script);
  return run.reached_end_of(script) ? std::optional(run.answers.back()) : std::nullopt;
}

// A server error is for the search to find, so its value stays in the range.
bool Gauge::accepts(const Script& script, const std::string& param, const Value& value) {
  const auto answer = send_with(script, param, value);
  return answer && (answer->accepted || answer->failed());
}

Number Gauge::highest_accepted(const Script& script, const Param& param, const Answer& refusal) {
  constexpr int most_halvings = 12;
  const Number unit = param.unit();
  Number good = model::lookup(script.back().params, param.name)->as_number();
  Number bad = param.high;
  const DraftAction& action = ledger_.action(script.back().action);
  for (const Complaint& complaint : complaints_about(action, refusal)) {
    if (!complaint.high) continue;
    Number stated = *complaint.high - (complaint.excludes_bound ? unit : 0);
    if (stated >= good && param.in_range(stated) && accepts(script, param.name, stated)) {
      return stated;
    }
  }
  for (int halving = 0; halving < most_halvings && bad - good > unit; ++halving) {
    // Limits are small far more often than they are large.
    const Number doubled = good + std::max(good.abs(), Number(1));
    const Number middle = std::min(((good + bad) / 2 / unit).floor() * unit, doubled * 4);
    (accepts(script, param.name, middle) ? good : bad) = middle;
  }
  return good;
}

void Gauge::narrow_number(const Script& script, Param& param) {
  const auto at_top = send_with(script, param.name, param.high);
  if (!at_top || at_top->accepted || at_top->failed()) return;
  const Number highest = highest_accepted(script, param, *at_top);
  generous_[script.back().action].emplace_back(param.name, highest);
  const bool is_mostly_refused = (highest - param.low) * 4 < param.high - param.low;
  // Where only the least value is accepted, the state is likelier to be the cause than the range.
  if (!is_mostly_refused || highest <= modest_value(param).as_number()) return;
  param.high = highest;
  param.edges.emplace_back(highest + param.unit());
}

void Gauge::narrow_text(const Script& script, Param& param) {
  const auto accepts_length = [&](const Number& length) {
    const std::string text(static_cast<std::size_t>(*length.to_int()), 'b');
    const auto answer = send_with(script, param.name, text);
    return !answer || !answer->faults_request();
  };
  const Number shortest = std::max(param.low, Number(1));
  while (param.high > shortest && !accepts_length(param.high)) {
    param.high = std::max(shortest, (param.high / 2).floor());
  }
}

// A choice that is refused may only be waiting for its state, so it is still sent as an edge.
void Gauge::sift_choices(const Script& script, Param& param) {
  constexpr std::size_t most_choices = 12;
  if (param.choices.size() < 2 || param.choices.size() > most_choices) return;
  const Value known = *model::lookup(script.back().params, param.name);
  std::erase_if(param.choices, [&](const Value& choice) {
    if (choice == known) return false;
    const auto answer = send_with(script, param.name, choice);
    const bool is_invalid = answer && answer->faults_request() && script.size() == 1;
    if (is_invalid) param.edges.push_back(choice);
    return is_invalid;
  });
}

void Gauge::measure(DraftAction& action) {
  const Script witness = *ledger_.standing(action.name).witness;
  Script script = witness;
  for (model::Call& call : std::span(script).first(script.size() - 1)) {
    for (const auto& [name, value] : generous_[call.action]) {
      if (Value* given = model::lookup(call.params, name)) *given = value;
    }
  }
  const bool is_generous = script == witness || ledger_.run(script).accepted(script);
  for (Param& param : action.params) {
    if (param.kind == Param::Kind::text) narrow_text(witness, param);
    if (param.kind == Param::Kind::choice) sift_choices(witness, param);
    if (param.is_numeric() && is_generous) narrow_number(script, param);
  }

  // Each value was measured alone, and they may not all be accepted together.
  const model::Named<Value> measured = std::exchange(generous_[action.name], {});
  for (const Param& param : action.params) {
    if (!param.is_numeric() || !is_generous) continue;
    const Value* limit = model::lookup(measured, param.name);
    const Value highest = limit != nullptr ? *limit : param.high;
    const auto answer = send_with(script, param.name, highest);
    if (!answer || !answer->accepted) continue;
    *model::lookup(script.back().params, param.name) = highest;
    generous_[action.name].emplace_back(param.name, highest);
  }
}

}  // namespace

void narrow_ranges(Ledger& ledger) {
  std::vector<DraftAction*> actions = ledger.working_actions();
  std::ranges::stable_sort(actions, {}, [&](const DraftAction* action) {
    return ledger.standing(action->name).witness->size();
  });
  Gauge gauge(ledger);
  for (DraftAction* action : actions) {
    if (!ledger.rig.has_budget()) return;
    if (!action->params.empty()) gauge.measure(*action);
  }
}

}  // namespace rook::mapper::trial
