#include "learning/notebook.h"

#include <algorithm>
#include <span>

#include "rook/support/hash.h"

namespace rook::search {
namespace {

using engine::Entity;
using engine::Outcome;

Key mix_of(const std::vector<Key>& story, std::ptrdiff_t highest_count) {
  Key mix = 0;
  for (auto event = story.begin(); event != story.end(); ++event) {
    if (std::count(story.begin(), event, *event) < highest_count) mix += *event;
  }
  return mix;
}

// Only the entity that a step names has its attention.
constexpr Key bystander = hash_of("bystander");

int relation(const Number& left, const Number& right) {
  const Number gap = left - right;
  return gap.sign() * (gap.abs() <= 1 ? 1 : 2);
}

Effect effect_between(const Portrait& earlier, const Portrait& now) {
  if (now.exact == earlier.exact) return Effect::refused;
  if (now.status != earlier.status || now.watched_exact != earlier.watched_exact)
    return Effect::moved;
  return now.mode != earlier.mode ? Effect::stirred : Effect::changed;
}

}  // namespace

Key last_events(const std::vector<Key>& story, std::size_t count) {
  Hash hash;
  for (std::size_t back = 1; back <= std::min(count, story.size()); ++back) {
    hash.add(story[story.size() - back]);
  }
  return hash.value();
}

Key as_watched(Key action) {
  return hash_of(action, "watched");
}

Key as_side_effect(Key action, const std::string& type) {
  return hash_of(action, type, "side effect");
}

Key as_done(Key event) {
  return hash_of(event, "done");
}

void Notebook::catch_up(const engine::World& world) {
  world_ = &world;
  while (notes_.size() < world.entities().size()) {
    const Entity& entity = world.entities()[notes_.size()];
    Notes& notes = notes_.emplace_back();
    if (entity.role != nullptr) notes.portrait = portray(entity, knowledge_, texts_sent_);
  }
}

const Notes& Notebook::notes(const Entity& entity) const {
  static const Notes blank;
  return entity.index < notes_.size() ? notes_[entity.index] : blank;
}

void Notebook::remember(const model::Call& call) {
  calls_.push_back(call);
  for (const auto& param : model_.find_action(call.action)->params) {
    const Value& value = *model::lookup(call.params, param.name);
    if (param.kind == model::Param::Kind::text && value.is_text()) {
      texts_sent_.push_back(value.as_text());
    }
  }
  for (const auto& [type, name] : call.captures) {
    Notes& child = notes_[world_->find(name)->index];
    if (!child.story.empty()) continue;
    for (const auto& [required, parent] : call.refs) {
      if (parent != name) child.parents.push_back(world_->find(parent)->index);
    }
  }
}

std::vector<Notebook::Touch> Notebook::touched_by(const model::Call& call) const {
  std::vector<Touch> touches;
  for (const auto& [name, bound] : call.refs) {
    touches.push_back({world_->find(bound), hash_of(name)});
  }
  for (const auto& [type, name] : call.captures) {
    touches.push_back({world_->find(name), hash_of("captured")});
  }
  if (call.actor && call.refs.empty()) touches.push_back({world_->find(*call.actor), 0});
  return touches;
}

Notebook::Change Notebook::repaint(std::vector<Touch>& touches, Lesson& lesson) {
  Change change;
  for (const Entity& entity : world_->entities()) {
    Notes& notes = notes_[entity.index];
    if (notes.portrayed != entity.value) {
      notes.portrayed = entity.value;
      const Portrait earlier =
          std::exchange(notes.portrait, portray(entity, knowledge_, texts_sent_));
      const Portrait& now = notes.portrait;
      lesson.words.insert(lesson.words.end(), now.words.begin(), now.words.end());
      change.effect = std::max(change.effect, effect_between(earlier, now));
      const bool is_new = earlier.exact == 0;
      change.is_watched =
          change.is_watched || (!is_new && now.watched_exact != earlier.watched_exact);
      if (now.exact != earlier.exact && std::ranges::count(touches, &entity, &Touch::entity) == 0) {
        touches.push_back({&entity, bystander});
      }
    }
    const Portrait& now = notes.portrait;
    lesson.untested.insert(lesson.untested.end(), now.untested.begin(), now.untested.end());
    if (now.mode != 0) lesson.world_mode += hash_of(entity.index, now.mode);
  }
  return change;
}

void Notebook::add_state_features(const Portrait& portrait, Lesson& lesson) {
  constexpr std::size_t most_compared = 6;
  auto& features = lesson.features;
  for (const Key fact : portrait.facts) {
    features.push_back({fact, Tier::fact});
  }
  features.push_back({portrait.mode, Tier::behaviour});

  Hash watched = Hash().add(portrait.watched_shape);
  const auto& quantities = portrait.quantities;
  for (std::size_t index = 0; index < std::min(quantities.size(), most_compared); ++index) {
    const Quantity& one = quantities[index];
    for (const Quantity& other : std::span(quantities).first(index)) {
      if (one.field == other.field) continue;
      features.push_back(
          {hash_of(one.field, other.field, relation(one.amount, other.amount)), Tier::behaviour});
      if (one.is_watched && other.is_watched && one.amount == other.amount) watched.add(one.field);
    }
  }
  if (portrait.watched_shape != 0) features.push_back({watched.value(), Tier::watched});
}

// Where an action stops being accepted lies a limit, and where it gets through after all, something
// has got round that limit.
void Notebook::add_guard_features(const Setting& setting, Lesson& lesson) const {
  if (setting.repeats == 0) return;
  const auto odds = knowledge_.odds(setting.nth_time());
  if (odds.tries < 3 || odds.acceptance > 0.2) return;
  const bool got_through = lesson.effect > Effect::refused;
  const bool matters = got_through || knowledge_.visits(as_watched(setting.action)) > 0;
  lesson.features.push_back(
      {hash_of(setting.nth_time(), got_through ? 1 : 0), matters ? Tier::watched : Tier::fact});
}

void Notebook::add_to_story(const Touch& touch, const Setting& setting, Lesson& lesson) {
  Notes& notes = notes_[touch.entity->index];
  const Key part = hash_of(setting.event, touch.part);
  if (knowledge_.watches_action(setting.action) && std::ranges::count(notes.story, part) == 0) {
    notes.watched_events += part;
  }
  if (notes.watched_events != 0 && !touch.entity->gone) {
    const Portrait& now = notes.portrait;
    lesson.features.push_back(
        {hash_of(notes.watched_events, now.status, now.watched_shape), Tier::watched});
  }
  notes.story.push_back(part);
  notes.mix = mix_of(notes.story, 2);
  if (touch.part != bystander) notes.touched_at = clock_;

  // Limits and counters lie at the end of a run of one action.
  const Key run = hash_of(part, std::ranges::count(notes.story, part));
  if (touch.part != 0) lesson.features.push_back({run, Tier::behaviour});
  lesson.features.push_back({hash_of(notes.portrait.status, mix_of(notes.story, 1)), Tier::story});
  lesson.features.push_back({last_events(notes.story, 3), Tier::story});
  add_state_features(notes.portrait, lesson);
}

Lesson Notebook::record(const engine::StepRecord& record, const Setting& setting) {
  catch_up(*world_);
  Lesson lesson{.visit_keys = {setting.edge, setting.mix, setting.recent}};
  std::vector<Touch> touches;
  for (const model::Call& call : record.step.calls) {
    conditions_of(call, setting, lesson.outcome_keys);
    remember(call);
    const auto more = touched_by(call);
    touches.insert(touches.end(), more.begin(), more.end());
  }
  lesson.outcome_keys.insert(lesson.outcome_keys.end(), {setting.action, setting.kind});
  Change change = repaint(touches, lesson);
  if (record.exchanges.empty()) return lesson;

  const engine::Exchange& exchange = record.exchanges.front();
  if (exchange.failure != http::Failure::none) {
    lesson.effect = Effect::harmful;
    return lesson;
  }
  if (record.any(Outcome::accepted)) {
    const bool captured = !record.step.calls.empty() && !record.step.calls.front().captures.empty();
    change.is_watched = change.is_watched || knowledge_.watches_action(setting.action);
    change.effect =
        std::max(change.effect, captured || change.is_watched ? Effect::moved : Effect::accepted);
  }
  lesson.effect = change.effect;
  add_guard_features(setting, lesson);
  if (lesson.effect == Effect::refused) return lesson;

  ++clock_;
  lesson.visit_keys.push_back(as_done(setting.event));
  if (change.is_watched) lesson.visit_keys.push_back(as_watched(setting.action));
  Hash transition = Hash().add(setting.event).add(exchange.status);
  lesson.features.push_back({transition.value(), Tier::fact});
  for (const Touch& touch : touches) {
    if (touch.part == bystander) {
      lesson.visit_keys.push_back(as_side_effect(setting.action, touch.entity->type));
    }
    transition.add(notes(*touch.entity).portrait.status);
    add_to_story(touch, setting, lesson);
  }
  lesson.features.push_back({transition.value(), Tier::behaviour});
  return lesson;
}

}  // namespace rook::search
