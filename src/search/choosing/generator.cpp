#include "choosing/generator.h"

#include <algorithm>

#include "rook/engine/same_call.h"
#include "rook/support/hash.h"

namespace rook::search {
namespace {

using Aim = ValuePicker::Aim;
using StepKind = model::Step::Kind;

constexpr double likely_refused = 0.15;

Setting as_retry(const Setting& original) {
  const auto retry = [](Key key) { return hash_of(key, "retry"); };
  return {retry(original.action), retry(original.event), retry(original.edge),
          retry(original.kind),   retry(original.mix),   retry(original.recent)};
}

}  // namespace

bool Plan::restarts() const {
  return std::ranges::any_of(slots,
                             [](const Slot& slot) { return slot.step.kind == StepKind::restart; });
}

Generator::Generator(const model::Model& model, const Plan& plan, const Guidance& guidance)
    : model_(model),
      plan_(plan),
      random_(plan.seed, plan.index),
      notebook_(model, *plan.knowledge),
      calls_(model, plan, guidance, notebook_, random_),
      values_(plan, notebook_, random_, guidance.values),
      races_(plan, notebook_, calls_, values_, random_),
      guides_values_(guidance.values) {}

std::optional<model::Step> Generator::next(engine::Situation& situation) {
  while (next_slot_ < plan_.slots.size() && steps_taken_ < plan_.max_steps && !is_at_dead_end()) {
    notebook_.catch_up(situation.world());
    given_ = nullptr;
    value_keys_.clear();
    auto step = fill(plan_.slots[next_slot_++], situation);
    if (!step) {
      last_single_.reset();
      continue;
    }
    if (step->kind == StepKind::retry) setting_ = as_retry(setting_);
    return step;
  }
  return std::nullopt;
}

// After so many refusals in a row, a new sequence is the better use of the requests.
bool Generator::is_at_dead_end() const {
  return plan_.slots[next_slot_].kind == Slot::Kind::free &&
         std::ssize(just_refused_) >= plan_.patience;
}

bool Generator::was_just_refused(const model::Call& call) const {
  return std::ranges::any_of(
      just_refused_, [&](const model::Call& refused) { return engine::same_call(refused, call); });
}

std::optional<model::Step> Generator::fill(const Slot& slot, engine::Situation& situation) {
  if (slot.kind == Slot::Kind::given) return follow(slot.step, situation);
  if (slot.kind != Slot::Kind::race) return improvise(situation, slot.kind == Slot::Kind::detour);
  auto race = races_.pick(situation, plan_.max_steps - steps_taken_);
  if (!race) return std::nullopt;
  setting_ = {.mix = race->key, .recent = race->events};
  return std::move(race->step);
}

model::Call Generator::with_current_names(model::Call call) const {
  // A reference to something that this run lacks is left open, and bound to what there is.
  model::Named<std::string> refs;
  for (const auto& requirement : model_.find_action(call.action)->requirements) {
    const std::string* stored = model::lookup(call.refs, requirement.name);
    const auto name = stored != nullptr ? renaming_.resolve(*stored) : std::nullopt;
    if (!name) continue;
    const engine::Entity* entity = notebook_.world().find(*name);
    const auto actor = model_.find_actor(*name);
    if (entity != nullptr && entity->type == requirement.type) {
      refs.emplace_back(requirement.name, *name);
    } else if (actor && actor->role->name == requirement.type) {
      refs.emplace_back(requirement.name, actor->name());
    }
  }
  call.refs = std::move(refs);
  return call;
}

std::optional<model::Step> Generator::follow(const model::Step& given,
                                             engine::Situation& situation) {
  if (given.kind == StepKind::retry && !last_single_) return std::nullopt;
  if (steps_taken_ + given.calls.size() > plan_.max_steps) return std::nullopt;
  given_ = &given;
  model::Step step = given;
  bool is_whole = true;
  for (model::Call& call : step.calls) {
    auto candidate = calls_.complete(situation, with_current_names(call));
    is_whole = is_whole && candidate;
    if (candidate) call = single(std::move(*candidate), Aim::succeed).calls.front();
  }
  for (const model::Call& call : given.calls) {
    renaming_.expect(call);
  }
  if (!plan_.is_verbatim && step.calls.size() == 1 && was_just_refused(step.calls.front()))
    return std::nullopt;
  return is_whole ? std::optional(std::move(step)) : std::nullopt;
}

bool Generator::wants_retry() {
  if (!plan_.may_retry || !last_single_) return false;
  if (!model_.find_action(last_single_->action)->idempotent) return false;
  const int tries = plan_.knowledge->odds(as_retry(setting_).kind).tries;
  return random_.chance((last_single_->ok ? 0.08 : 0.02) + 0.5 / (1 + tries));
}

std::optional<model::Step> Generator::improvise(engine::Situation& situation, bool is_detour) {
  if (wants_retry()) return model::Step{.kind = StepKind::retry};

  const bool may_repeat =
      !is_detour && last_single_ && model_.find_action(last_single_->action)->weight > 0;
  // Refusals can add up too, as wrong passwords do, and so can new entities, but more rarely.
  if (may_repeat && random_.chance(plan_.persistence *
                                   (last_single_->ok && !last_single_->refs.empty() ? 1 : 0.4))) {
    model::Call again = *last_single_;
    if (random_.chance(0.3)) again.params.clear();
    if (auto candidate = calls_.complete(situation, again)) {
      return single(std::move(*candidate), Aim::explore);
    }
  }
  // A refusal leads nowhere, so the first steps, on which all others build, seldom risk one.
  const bool may_probe = !is_detour && random_.below(plan_.max_steps) < 2 * steps_taken_;
  auto candidate =
      calls_.pick(situation, may_probe, is_detour ? plan_.detour_obsession : plan_.obsession);
  if (!candidate) return std::nullopt;
  took_detour_ = is_detour;
  if (guides_values_ && calls_.appraiser().acceptance(*candidate) < likely_refused) {
    // A bad value would hide the refusal that is being tested, and a good one is not to blame for
    // it.
    model::Step probe = single(std::move(*candidate), Aim::succeed);
    value_keys_.clear();
    return probe;
  }
  return single(std::move(*candidate), may_probe || !guides_values_ ? Aim::explore : Aim::succeed);
}

model::Step Generator::single(Candidate candidate, Aim aim) {
  value_keys_ = values_.fill(*candidate.action, candidate.call, aim);
  setting_ = candidate.setting;
  model::Step step;
  step.calls.push_back(std::move(candidate.call));
  return step;
}

// An entity of a spare type is read only where the step is likely to have changed it.
bool Generator::wants_reading(const engine::Entity& entity, const engine::StepRecord& record) {
  constexpr int enough_to_tell = 8;
  constexpr std::size_t spot_check_period = 16;
  if (!plan_.spare_types->contains(entity.type) || record.step.kind != StepKind::single)
    return true;
  const model::Call& call = record.step.calls.front();
  if (!call.ok) return false;

  const auto is_it = [&](const auto& named) { return named.second == entity.name; };
  const Knowledge& knowledge = *plan_.knowledge;
  return std::ranges::any_of(call.refs, is_it) || std::ranges::any_of(call.captures, is_it) ||
         knowledge.visits(as_side_effect(setting_.action, entity.type)) > 0 ||
         knowledge.odds(setting_.action).successes < enough_to_tell ||
         plan_.index % spot_check_period == 0;
}

void Generator::follow_successor(const model::Call& call) {
  for (const auto& [type, successor] : call.captures) {
    for (const auto& [name, entity] : call.refs) {
      if (notebook_.world().find(entity)->type == type) renaming_.redirect(entity, successor);
    }
  }
}

void Generator::observe(const engine::StepRecord& record, const engine::World& /*world*/) {
  const model::Step& step = record.step;
  steps_taken_ += std::max<std::size_t>(1, step.calls.size());
  if (given_ != nullptr) renaming_.learn(*given_, record);
  // What a detour makes may be the successor of what it worked on: a copy, a reissue, a renewal.
  if (std::exchange(took_detour_, false) && random_.chance(0.7))
    follow_successor(step.calls.front());
  last_single_.reset();
  if (step.kind == StepKind::single) last_single_ = step.calls.front();

  Lesson lesson = notebook_.record(record, setting_);
  if (lesson.effect > Effect::refused) {
    just_refused_.clear();
  } else if (last_single_) {
    just_refused_.push_back(*last_single_);
  }
  if (!is_learning_) return;
  is_learning_ = step.kind == StepKind::single || step.kind == StepKind::retry;
  if (is_learning_) {
    lesson.outcome_keys.insert(lesson.outcome_keys.end(), value_keys_.begin(), value_keys_.end());
    lessons_.push_back(std::move(lesson));
  } else if (step.kind == StepKind::parallel) {
    lessons_.push_back({.visit_keys = {setting_.mix, setting_.recent}});
  }
}

}  // namespace rook::search
