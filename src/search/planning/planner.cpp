#include "planning/planner.h"

#include <algorithm>
#include <array>

#include "planning/mutations.h"
#include "planning/spare_types.h"
#include "rook/support/hash.h"

namespace rook::search {
namespace {

using StepKind = model::Step::Kind;

// Each starting point is run this often before anything else, since it may leave values open.
constexpr std::size_t first_rounds = 2;

constexpr double starting_point_share = 0.1;
constexpr double race_share = 0.2;
constexpr double corpus_share = 0.85;
constexpr double mutated_share = 0.6;

}  // namespace

Planner::Planner(const model::Model& model, const std::vector<const model::Rule*>& rules,
                 const Settings& settings, bool can_restart)
    : model_(model),
      settings_(settings),
      guidance_(settings.guidance),
      max_steps_(static_cast<std::size_t>(model.search.max_steps)),
      can_restart_(can_restart),
      plans_restarts_(can_restart && model.search.restart_fault),
      checks_durability_(std::ranges::count(rules, model::Builtin::durable, &model::Rule::builtin) >
                         0),
      spare_types_(find_spare_types(model, rules)),
      knowledge_(rules),
      corpus_(max_steps_) {}

std::size_t Planner::lookahead(std::size_t index) {
  return std::min<std::size_t>(4 + index / 16, max_workers);
}

void Planner::learn(std::size_t index, const engine::Trace& trace,
                    const std::vector<Lesson>& lessons) {
  for (const Lesson& lesson : lessons) {
    if (!guidance_.learning) break;
    for (const Key key : lesson.outcome_keys) {
      knowledge_.add_outcome(key, lesson.effect);
    }
    for (const Key key : lesson.visit_keys) {
      knowledge_.add_visit(key);
    }
  }
  if (guidance_.values || guidance_.corpus || guidance_.learning) {
    trials_.learn(index, trace, lessons, knowledge_);
  }
  Random random(hash_of(settings_.seed, "learn"), index);
  if (guidance_.corpus) corpus_.add(index, trace, lessons, random);
}

Plan Planner::plan(std::size_t index) {
  if (!published_ || index >= published_at_ + lookahead(index) / 4) {
    published_ = std::make_shared<const Knowledge>(knowledge_);
    published_at_ = index;
  }
  Random random(hash_of(settings_.seed, "plan"), index);
  constexpr std::array tastes{Taste::mixed, Taste::mixed, Taste::small, Taste::small, Taste::large};
  constexpr std::array persistences{0.0, 0.0, 0.0, 0.05, 0.05, 0.1, 0.7};
  Plan plan{.index = index,
            .seed = settings_.seed,
            .knowledge = published_,
            .spare_types = &spare_types_,
            .max_steps = max_steps_,
            .taste = random.pick(tastes),
            .persistence = guidance_.focus ? random.pick(persistences) : 0,
            .obsession = random.chance(0.75) ? 8.0 : 1.0,
            .detour_obsession = random.chance(0.4) ? 6.0 : 0.7,
            .sociability = random.chance(0.3) ? 0.5 : 0.08,
            .may_retry = model_.search.retry_fault};

  const std::size_t starting_points = settings_.starting_points.size();
  if (index < starting_points * first_rounds) {
    plan.slots = starting_point(index % starting_points);
    plan.max_steps = SIZE_MAX;
    plan.is_verbatim = true;
  } else if (auto trial = trials_.start_trial(index)) {
    plan.slots = as_slots(std::move(*trial));
    add_free_slots(plan.slots, max_steps_);
    plan.is_verbatim = true;
  } else {
    plan.slots = draw_slots(index, random);
    // Now and then refusals are left to add up, as wrong passwords do.
    plan.is_verbatim = plan.persistence > 0.5;
  }
  if (guidance_.learning && !plan.is_verbatim) plan.patience = 4;
  return plan;
}

std::vector<Slot> Planner::starting_point(std::size_t index) const {
  model::Sequence steps = settings_.starting_points[index];
  if (!can_restart_) {
    std::erase_if(steps, [](const model::Step& step) { return step.kind == StepKind::restart; });
  }
  return as_slots(std::move(steps));
}

std::vector<Slot> Planner::draw_slots(std::size_t index, Random& random) {
  if (auto with_restart = plan_restart(index, random)) return *with_restart;
  const double close_share = settings_.stay_close ? 0.75 : starting_point_share;
  if (!settings_.starting_points.empty() && random.chance(close_share)) {
    return vary_starting_point(random);
  }
  if (random.chance(race_share)) return plan_race(index, random);

  std::vector<Slot> slots = draw_beginning(index, random);
  for (double chance = mutated_share; random.chance(chance); chance /= 5) {
    mutate(slots, model_, random);
  }
  add_free_slots(slots, max_steps_);
  return slots;
}

std::vector<Slot> Planner::draw_beginning(std::size_t index, Random& random) {
  if (corpus_.empty() || !random.chance(corpus_share)) return {};
  auto slots = as_slots(corpus_.pick(index, random));
  // What is seldom reached lies at the ends of ways, whose middles deserve a visit too.
  if (random.chance(0.25)) slots.resize(slots.size() - random.below((slots.size() + 1) / 2));
  return slots;
}

std::vector<Slot> Planner::vary_starting_point(Random& random) const {
  auto slots = starting_point(random.below(settings_.starting_points.size()));
  reopen_values(slots, random.chance(0.5) ? 0.7 : 0.1, random);
  while (random.chance(0.5)) {
    mutate(slots, model_, random);
  }
  add_free_slots(slots, random.below(4));
  return slots;
}

std::optional<std::vector<Slot>> Planner::plan_restart(std::size_t index, Random& random) {
  if (!plans_restarts_ || max_steps_ < 2) return std::nullopt;
  // A restart costs as much as many sequences, so it follows what is new, and is otherwise rare.
  const std::size_t eager_period = checks_durability_ ? 4 : 16;
  if (index % eager_period != eager_period - 1) return std::nullopt;

  std::vector<Slot> slots;
  if (auto fresh = corpus_.pick_for_restart()) {
    slots = as_slots(std::move(*fresh));
  } else if (index < 10 * eager_period || random.chance(0.08)) {
    slots = draw_beginning(index, random);
    add_free_slots(slots, slots.empty() ? 1 + random.below(max_steps_) : random.below(3));
  } else {
    return std::nullopt;
  }
  slots.resize(std::min(slots.size(), max_steps_ - 1));
  restart_and_repeat(slots, random);
  add_free_slots(slots, max_steps_);
  return slots;
}

std::vector<Slot> Planner::plan_race(std::size_t index, Random& random) {
  std::vector<Slot> slots = draw_beginning(index, random);
  const std::size_t room = max_steps_ - std::min<std::size_t>(max_steps_, 2);
  if (slots.size() <= room && random.chance(0.3) && race_a_step(slots, model_, random)) {
    add_free_slots(slots, random.below(3));
    return slots;
  }
  const std::size_t lead =
      guidance_.focus ? random.below(1 + random.below(7)) : random.below(room + 1);
  add_free_slots(slots, slots.empty() ? lead + (random.chance(0.9) ? 1 : 0) : lead / 3);
  slots.resize(std::min(slots.size(), room));
  slots.push_back({.kind = Slot::Kind::race});
  add_free_slots(slots, guidance_.focus ? random.below(3) : max_steps_);
  return slots;
}

void Planner::add_free_slots(std::vector<Slot>& slots, std::size_t count) const {
  slots.resize(slots.size() + std::min(count, max_steps_));
}

}  // namespace rook::search
