#include "generator.h"

#include <algorithm>

#include "rook/support/hash.h"

namespace rook::search {
namespace {

using Aim = ValuePicker::Aim;
using StepKind = model::Step::Kind;

Setting as_retry(const Setting& original) {
  const auto retry = [](Key key) { return hash_of(key, "retry"); };
  return {retry(original.action), retry(original.event), retry(original.kind), retry(original.mix),
          retry(original.recent)};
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
      races_(plan, notebook_, calls_, values_, random_) {}

std::optional<model::Step> Generator::next(engine::Situation& situation) {
  while (next_slot_ < plan_.slots.size() && steps_taken_ < plan_.max_steps) {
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

std::optional<model::Step> Generator::fill(const Slot& slot, engine::Situation& situation) {
  if (slot.kind == Slot::Kind::given) return follow(slot.step, situation);
  if (slot.kind == Slot::Kind::free) return improvise(situation);
  auto race = races_.pick(situation, plan_.max_steps - steps_taken_);
  if (!race) return std::nullopt;
  setting_ = {.mix = race->key};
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
  return is_whole ? std::optional(std::move(step)) : std::nullopt;
}

bool Generator::wants_retry() {
  if (!plan_.may_retry || !last_single_) return false;
  if (!model_.find_action(last_single_->action)->idempotent) return false;
  const int tries = plan_.knowledge->odds(as_retry(setting_).kind).tries;
  return random_.chance((last_single_->ok ? 0.08 : 0.02) + 0.5 / (1 + tries));
}

std::optional<model::Step> Generator::improvise(engine::Situation& situation) {
  if (wants_retry()) return model::Step{.kind = StepKind::retry};

  const bool may_repeat = last_single_ && model_.find_action(last_single_->action)->weight > 0;
  if (may_repeat && random_.chance(plan_.persistence)) {
    model::Call again = *last_single_;
    if (random_.chance(0.3)) again.params.clear();
    if (auto candidate = calls_.complete(situation, again)) {
      return single(std::move(*candidate), Aim::explore);
    }
  }
  auto candidate = calls_.pick(situation);
  return candidate ? std::optional(single(std::move(*candidate), Aim::explore)) : std::nullopt;
}

model::Step Generator::single(Candidate candidate, Aim aim) {
  value_keys_ = values_.fill(*candidate.action, candidate.call, aim);
  setting_ = candidate.setting;
  model::Step step;
  step.calls.push_back(std::move(candidate.call));
  return step;
}

void Generator::observe(const engine::StepRecord& record, const engine::World& /*world*/) {
  const model::Step& step = record.step;
  steps_taken_ += std::max<std::size_t>(1, step.calls.size());
  if (given_ != nullptr) renaming_.learn(*given_, record);
  last_single_.reset();
  if (step.kind == StepKind::single) last_single_ = step.calls.front();

  Lesson lesson = notebook_.record(record, setting_);
  if (!is_learning_) return;
  is_learning_ = step.kind == StepKind::single || step.kind == StepKind::retry;
  if (is_learning_) {
    lesson.outcome_keys.insert(lesson.outcome_keys.end(), value_keys_.begin(), value_keys_.end());
    lessons_.push_back(std::move(lesson));
  } else if (step.kind == StepKind::parallel) {
    lessons_.push_back({.visit_keys = {setting_.mix}});
  }
}

}  // namespace rook::search
