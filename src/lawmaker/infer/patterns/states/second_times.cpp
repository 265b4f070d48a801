#include "infer/patterns/states/life_cycle.h"

// What moves along with a change of state, as a refund does with a cancellation, moves once.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary repeatable("extend snooze resend remind toggle");
const Vocabulary in_use("active running in_use ongoing in_progress");
// These count requests, so a repeat rightly adds to them.
const Vocabulary activity("attempts tries views requests events notifications messages log audit");

// A field that a step raised or lowered.
struct Shift {
  const Shape* shape = nullptr;
  const Field* field = nullptr;
  bool rises = false;

  auto operator<=>(const Shift&) const = default;
};

std::set<Shift> shifts_in(const Attempt& attempt, const Subject& subject,
                          const Knowledge& knowledge) {
  std::set<Shift> shifts;
  for (const engine::Entity& entity : attempt.moment->step().entities) {
    const Shape* shape = knowledge.shape_of(entity.type);
    if (shape == nullptr) continue;
    const bool is_subject = entity.name == attempt.entity(subject.name);
    for (const Field* field : shape->quantities()) {
      if (field->optional || field->words.has(activity)) continue;
      if (is_subject && !field->words.has(vocabulary::money)) continue;
      const auto then = field->number_in(attempt.moment->before(entity.name));
      const auto now = field->number_in(&entity.value);
      if (then && now && *then != *now) shifts.insert({shape, field, *now > *then});
    }
  }
  return shifts;
}

// For each state that the action leads to, what moved on the way there.
using Arrivals = std::map<const State*, std::set<Shift>>;

Arrivals arrivals_by(const Behaviour& behaviour, const LifeCycle& cycle,
                     const Knowledge& knowledge) {
  Arrivals arrivals;
  for (const Subject& subject : behaviour.required(&cycle.shape)) {
    for (const Attempt& attempt : behaviour.accepted) {
      const State* from = cycle.state_of(attempt.before(subject.name));
      const State* to = cycle.state_of(attempt.after(subject.name));
      if (from == nullptr || to == nullptr || from == to || from->is_dead()) continue;
      arrivals[to].merge(shifts_in(attempt, subject, knowledge));
    }
  }
  return arrivals;
}

// An instalment or a renewal shows on the entity. A repeat that moves an amount elsewhere, and
// leaves no trace of that on the entity, is the same payment made again.
bool repeats_without_trace(const State& state, const Behaviour& behaviour, const LifeCycle& cycle,
                           const Knowledge& knowledge) {
  const Subject subject = behaviour.required(&cycle.shape).front();
  std::size_t repeats = 0;
  std::size_t traceless = 0;
  for (const Attempt& attempt : behaviour.accepted) {
    const Value* before = attempt.before(subject.name);
    if (cycle.state_of(before) != &state || shifts_in(attempt, subject, knowledge).empty())
      continue;
    ++repeats;
    if (*before == *attempt.after(subject.name) && attempt.call().captures.empty()) ++traceless;
  }
  return traceless * 2 > repeats;
}

bool is_end_of_road(const State& state, const std::set<Shift>& shifts, const Behaviour& behaviour,
                    const LifeCycle& cycle, const Knowledge& knowledge) {
  if (state.is_dead() || state.is_done() || behaviour.words.mentions(state.words)) return true;
  // Each use of a thing that stays in use may have its price.
  if (state.words.has(in_use) && std::ranges::none_of(shifts, &Shift::rises)) return false;
  return std::ranges::count(cycle.moves, &state, &LifeCycle::Move::from) == 0 ||
         repeats_without_trace(state, behaviour, cycle, knowledge);
}

// The states in which all that the action moves has moved already.
struct Ends {
  std::set<const State*> states;
  std::set<Shift> shifts;
};

Ends ends_of(const Behaviour& behaviour, const LifeCycle& cycle, const Knowledge& knowledge) {
  const Arrivals own = arrivals_by(behaviour, cycle, knowledge);
  Ends ends;
  for (const auto& [state, shifts] : own) {
    const bool is_end = own.size() == 1
                            ? is_end_of_road(*state, shifts, behaviour, cycle, knowledge)
                            : state->is_dead();
    if (!is_end || shifts.empty()) continue;
    // A second state counts only if the very same things move on the way to it.
    if (ends.states.empty()) ends.shifts = shifts;
    if (shifts == ends.shifts) ends.states.insert(state);
  }
  if (ends.states.empty()) return ends;
  for (const Behaviour& other : knowledge.behaviours) {
    for (const auto& [state, shifts] : arrivals_by(other, cycle, knowledge)) {
      if (state->is_dead() && std::ranges::includes(shifts, ends.shifts)) ends.states.insert(state);
    }
  }
  return ends;
}

// Where the app refuses it in every such state, the rule that it does so says more.
bool needs_a_rule(const Ends& ends, const Behaviour& behaviour, const Subject& subject,
                  const LifeCycle& cycle) {
  std::set<const State*> tried;
  for (const Attempt& attempt : behaviour.attempts) {
    const State* state = cycle.state_of(attempt.before(subject.name));
    if (!ends.states.contains(state)) continue;
    if (attempt.call().ok) return true;
    tried.insert(state);
  }
  return !tried.empty() && tried != ends.states;
}

Grounds grounds_of(const Ends& ends, const Behaviour& behaviour, const LifeCycle& cycle) {
  Grounds grounds;
  for (const Shift& shift : ends.shifts) {
    for (const Statement* writer : behaviour.handler.writers_of(shift.field->key)) {
      grounds.add(Support::stated, writer->citation);
    }
  }
  for (const Statement* writer : behaviour.handler.writers_of(cycle.field.key)) {
    grounds.add(Support::stated, writer->citation);
  }
  return grounds;
}

void propose_second_time(const Behaviour& behaviour, const Subject& subject, const LifeCycle& cycle,
                         const Knowledge& knowledge, Docket& docket) {
  const Ends ends = ends_of(behaviour, cycle, knowledge);
  if (!needs_a_rule(ends, behaviour, subject, cycle)) return;
  std::vector<Value> values;
  std::vector<std::string> names;
  for (const State* state : ends.states) {
    values.push_back(state->value);
    names.push_back(state->name);
  }
  std::vector<std::string> checks;
  std::vector<std::string> moves;
  // In the order of the model, since that of addresses differs from run to run.
  for (const Shape& shape : knowledge.shapes) {
    for (const Shift& shift : ends.shifts) {
      if (shift.shape != &shape) continue;
      checks.push_back(none_moved(shape, *shift.field, shift.rises));
      moves.push_back(fmt::format("{} {}'s {}", shift.rises ? "raise" : "lower",
                                  with_article(shape.type), spoken(shift.field->name)));
    }
  }
  docket.consider(
      {.id = behaviour.name() + " takes effect once",
       .text = fmt::format("Once the {} is {}, {} does not {} again.", spoken(subject.name),
                           listed(names, "or"), behaviour.name(), listed(moves, "or")),
       .scope = {behaviour.name()},
       .when = {subject.was_there(), cycle.field.present_in(subject.before()),
                is_one_of(cycle.field.of(subject.before()), values)},
       .check = conjunction(checks),
       .grounds = grounds_of(ends, behaviour, cycle),
       .may_always_break = true});
}

}  // namespace

void propose_second_times(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    for (const Field& field : shape.fields) {
      if (!field.is_status() && field.kind != Field::Kind::flag) continue;
      const LifeCycle cycle(shape, field, knowledge);
      for (const Behaviour& behaviour : knowledge.behaviours) {
        const auto subjects = behaviour.required();
        // With an amount, a second request is for a second part.
        if (behaviour.takes_amount()) continue;
        if (behaviour.words.has(vocabulary::revivals) || behaviour.words.has(repeatable)) continue;
        if (subjects.size() != 1 || subjects[0].shape != &shape) continue;
        if (!behaviour.action->captures.empty() && !behaviour.addresses(subjects[0])) continue;
        propose_second_time(behaviour, subjects[0], cycle, knowledge, docket);
      }
    }
  }
}

}  // namespace rook::lawmaker::infer
