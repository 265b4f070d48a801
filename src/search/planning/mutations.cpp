#include "planning/mutations.h"

#include <algorithm>
#include <array>
#include <set>

namespace rook::search {
namespace {

using Slots = std::vector<Slot>;

struct StepSpot {
  Slots& slots;
  std::size_t index;
  const model::Model& model;
  Random& random;

  Slots::iterator at(std::size_t position) const {
    return slots.begin() + static_cast<std::ptrdiff_t>(position);
  }
  std::vector<model::Call>& calls() const { return slots[index].step.calls; }
};

void repeat_step(const StepSpot& spot) {
  const Slot copy = spot.slots[spot.index];
  if (copy.step.kind != model::Step::Kind::single) return;
  const std::size_t later = spot.index + 1 + spot.random.below(spot.slots.size() - spot.index);
  spot.slots.insert(spot.at(later), copy);
}

// A copy of some steps that works on what it captures itself.
Slots repetition_of(Slots::const_iterator first, Slots::const_iterator last) {
  Slots copy(first, last);
  std::erase_if(copy, [](const Slot& slot) { return slot.step.calls.size() != 1; });
  std::set<std::string> renamed;
  for (Slot& slot : copy) {
    model::Call& call = slot.step.calls.front();
    for (auto& [name, entity] : call.refs) {
      if (renamed.contains(entity)) entity += '\'';
    }
    for (auto& [type, entity] : call.captures) {
      renamed.insert(entity);
      entity += '\'';
    }
  }
  return copy;
}

std::size_t draw_short(std::size_t longest, Random& random) {
  std::size_t length = 1;
  while (length < longest && random.chance(0.5)) {
    ++length;
  }
  return length;
}

// A step or a cycle that works once may not work twice, or five times.
void repeat_ending(const StepSpot& spot) {
  Slots& slots = spot.slots;
  const std::size_t length = draw_short(std::min<std::size_t>(3, slots.size()), spot.random);
  Slots cycle(spot.at(slots.size() - length), slots.end());
  for (std::size_t times = 1 + spot.random.below(6 / length); times > 0; --times) {
    cycle = repetition_of(cycle.begin(), cycle.end());
    slots.insert(slots.end(), cycle.begin(), cycle.end());
  }
}

// Does something else, and then the last steps again. Whatever the app remembered of the first
// time, such as a limit, a permission or a cache, must have come through that.
void disturb_and_repeat(const StepSpot& spot) {
  Slots& slots = spot.slots;
  const std::size_t length = draw_short(std::max<std::size_t>(1, slots.size() - 1), spot.random);
  const auto first = spot.at(slots.size() - length);
  // The step that matters may lie further back, with what took its right away in between.
  const bool only_one = spot.random.chance(0.35);
  const Slots again = repetition_of(first, only_one ? first + 1 : slots.end());
  slots.resize(slots.size() + draw_short(3, spot.random), {.kind = Slot::Kind::detour});
  slots.insert(slots.end(), again.begin(), again.end());
}

void swap_actor(const StepSpot& spot) {
  if (spot.calls().empty()) return;
  model::Call& call = spot.calls().back();
  const auto& roles = spot.model.find_action(call.action)->roles;
  if (roles.empty()) return;
  const model::Role& role = *spot.model.find_role(spot.random.pick(roles));
  const auto index = static_cast<int>(spot.random.below(static_cast<std::size_t>(role.count)));
  const bool is_same = role.actor_name(index) == call.actor;
  call.actor = role.actor_name(is_same ? (index + 1) % role.count : index);
}

void change_value(const StepSpot& spot) {
  std::vector<model::Call*> with_params;
  for (Slot& slot : spot.slots) {
    for (model::Call& call : slot.step.calls) {
      if (!call.params.empty()) with_params.push_back(&call);
    }
  }
  if (with_params.empty()) return;
  auto& params = spot.random.pick(with_params)->params;
  params.erase(params.begin() + static_cast<std::ptrdiff_t>(spot.random.below(params.size())));
}

// Does something else halfway, and then goes on as before.
void insert_detour(const StepSpot& spot) {
  const std::size_t position =
      std::max({spot.index, spot.random.below(spot.slots.size()), std::size_t{1}});
  spot.slots.insert(spot.at(position), draw_short(3, spot.random), {.kind = Slot::Kind::detour});
}

void drop_step(const StepSpot& spot) {
  if (spot.index > 0) spot.slots.erase(spot.at(spot.index));
}

void swap_steps(const StepSpot& spot) {
  if (spot.index > 1) std::swap(spot.slots[spot.index - 1], spot.slots[spot.index]);
}

}  // namespace

std::vector<Slot> as_slots(model::Sequence steps) {
  std::vector<Slot> slots;
  for (model::Step& step : steps) {
    slots.push_back({Slot::Kind::given, std::move(step)});
  }
  return slots;
}

void mutate(std::vector<Slot>& slots, const model::Model& model, Random& random) {
  constexpr std::array mutations{disturb_and_repeat, insert_detour, repeat_ending, repeat_step,
                                 swap_actor,         change_value,  drop_step,     swap_steps};
  constexpr std::array odds{10.0, 3.0, 1.0, 0.7, 0.7, 1.0, 0.6, 0.7};
  if (slots.empty()) return;
  const StepSpot spot{slots, random.below(slots.size()), model, random};
  mutations[random.weighted(odds)](spot);
}

void restart_and_repeat(std::vector<Slot>& slots, Random& random) {
  const auto last = slots.empty() || random.chance(0.15) ? slots.end() : slots.end() - 1;
  const Slots again = repetition_of(last, slots.end());
  slots.push_back({Slot::Kind::given, {.kind = model::Step::Kind::restart}});
  slots.insert(slots.end(), again.begin(), again.end());
}

bool race_a_step(std::vector<Slot>& slots, const model::Model& model, Random& random) {
  if (slots.empty()) return false;
  const std::size_t index = random.chance(0.7) ? slots.size() - 1 : random.below(slots.size());
  model::Step& step = slots[index].step;
  if (step.calls.size() != 1) return false;
  const model::Action& action = *model.find_action(step.calls.front().action);
  if (!action.parallel || action.expect_refused) return false;

  step.kind = model::Step::Kind::parallel;
  step.calls.push_back(step.calls.front());
  step.calls.back().captures.clear();
  slots.resize(index + 1);
  return true;
}

void reopen_values(std::vector<Slot>& slots, double chance, Random& random) {
  for (Slot& slot : slots) {
    for (model::Call& call : slot.step.calls) {
      std::erase_if(call.params, [&](const auto& /*param*/) { return random.chance(chance); });
    }
  }
}

}  // namespace rook::search
