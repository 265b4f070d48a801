#include "notebook.h"

#include <algorithm>

#include "rook/support/hash.h"

namespace rook::search {
namespace {

using engine::Entity;
using engine::Outcome;

Key last_events(const std::vector<Key>& story, std::size_t count) {
  Hash hash;
  for (std::size_t back = 1; back <= std::min(count, story.size()); ++back) {
    hash.add(story[story.size() - back]);
  }
  return hash.value();
}

Key mix_of(const std::vector<Key>& story, std::ptrdiff_t highest_count) {
  Key mix = 0;
  for (auto event = story.begin(); event != story.end(); ++event) {
    if (std::count(story.begin(), event, *event) < highest_count) mix += *event;
  }
  return mix;
}

// Which choice a value is. Other kinds of param have too many values to tell apart.
Key choice_of(const model::Param& param, const model::Call& call) {
  const Value* value = model::lookup(call.params, param.name);
  if (param.kind != model::Param::Kind::choice || value == nullptr) return 0;
  return static_cast<Key>(std::ranges::find(param.choices, *value) - param.choices.begin());
}

int relation(const Number& left, const Number& right) {
  const Number gap = left - right;
  return gap.sign() * (gap.abs() <= 1 ? 1 : 2);
}

}  // namespace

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

Setting Notebook::setting_of(const model::Action& action, const model::Call& call) const {
  Setting setting{.action = hash_of(action.name)};
  Hash event = Hash().add(setting.action);
  for (const auto& param : action.params) {
    event.add(choice_of(param, call));
  }
  setting.event = event.value();

  Hash kind = event;
  Hash mix;
  Hash recent;
  const auto add = [&](const Entity* entity) {
    static const Notes unseen;
    const Notes& about = entity != nullptr ? notes(*entity) : unseen;
    kind.add(about.portrait.mode);
    mix.add(about.portrait.shape).add(about.mix);
    recent.add(last_events(about.story, 2));
  };
  if (call.actor) {
    if (action.roles.size() > 1) kind.add(model_.find_actor(*call.actor)->role->name);
    add(world_->find(*call.actor));
  }
  for (const auto& [name, bound] : call.refs) {
    const Entity* entity = world_->find(bound);
    add(entity);
    kind.add((entity != nullptr ? entity->owner : bound) == call.actor ? 1 : 0);
    kind.add(bound == call.refs.front().second ? 1 : 0);
    if (entity == nullptr) continue;
    for (const std::size_t parent : notes(*entity).parents) {
      mix.add(notes_[parent].portrait.mode).add(notes_[parent].mix);
    }
  }
  setting.kind = kind.value();
  setting.mix = mix.add(setting.kind).value();
  setting.recent = recent.add(setting.kind).add("recent").value();
  return setting;
}

std::vector<std::size_t> Notebook::family_of(const model::Call& call) const {
  std::vector<std::size_t> family;
  for (const auto& [name, bound] : call.refs) {
    if (const Entity* entity = world_->find(bound)) family.push_back(entity->index);
  }
  for (std::size_t next = 0; next < family.size(); ++next) {
    for (const std::size_t parent : notes(world_->entities()[family[next]]).parents) {
      if (std::ranges::count(family, parent) == 0) family.push_back(parent);
    }
  }
  return family;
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

bool Notebook::repaint(std::vector<Touch>& touches, Lesson& lesson) {
  bool any_changed = false;
  for (const Entity& entity : world_->entities()) {
    Notes& notes = notes_[entity.index];
    if (notes.portrayed == entity.value) continue;
    notes.portrayed = entity.value;
    const Key earlier =
        std::exchange(notes.portrait, portray(entity, knowledge_, texts_sent_)).exact;
    const Portrait& now = notes.portrait;
    lesson.words.insert(lesson.words.end(), now.words.begin(), now.words.end());
    if (now.exact == earlier) continue;
    any_changed = true;
    if (std::ranges::count(touches, &entity, &Touch::entity) == 0) {
      touches.push_back({&entity, hash_of("bystander")});
    }
  }
  for (const Notes& notes : notes_) {
    const auto& untested = notes.portrait.untested;
    lesson.untested.insert(lesson.untested.end(), untested.begin(), untested.end());
  }
  return any_changed;
}

void Notebook::add_quantity_features(const Portrait& portrait, Lesson& lesson) {
  constexpr std::size_t most_compared = 6;
  const auto& quantities = portrait.quantities;
  for (std::size_t index = 0; index < quantities.size(); ++index) {
    const auto& [field, amount] = quantities[index];
    lesson.features.push_back({hash_of(portrait.mode, field, size_class(amount)), Tier::quantity});
    for (std::size_t other = 0; other < index && index < most_compared; ++other) {
      const Quantity& earlier = quantities[other];
      lesson.features.push_back(
          {hash_of(field, earlier.field, relation(amount, earlier.amount)), Tier::quantity});
    }
  }
}

void Notebook::add_to_story(const Touch& touch, Key event, Lesson& lesson) {
  Notes& notes = notes_[touch.entity->index];
  const Key part = hash_of(event, touch.part);
  notes.story.push_back(part);
  notes.mix = mix_of(notes.story, 2);
  if (touch.part != hash_of("bystander")) notes.touched_at = clock_;

  const Key mode = notes.portrait.mode;
  lesson.features.push_back({hash_of(part, std::ranges::count(notes.story, part)), Tier::quantity});
  lesson.features.push_back({hash_of(mode, mix_of(notes.story, 1)), Tier::mix});
  lesson.features.push_back({hash_of(notes.mix, last_events(notes.story, 3)), Tier::order});
  add_quantity_features(notes.portrait, lesson);
}

Lesson Notebook::record(const engine::StepRecord& record, const Setting& setting) {
  catch_up(*world_);
  std::vector<Touch> touches;
  for (const model::Call& call : record.step.calls) {
    remember(call);
    const auto more = touched_by(call);
    touches.insert(touches.end(), more.begin(), more.end());
  }
  Lesson lesson{.outcome_keys = {setting.action, setting.kind},
                .visit_keys = {setting.mix, setting.recent}};
  const bool changed = repaint(touches, lesson);
  if (record.exchanges.empty()) return lesson;

  const engine::Exchange& exchange = record.exchanges.front();
  const bool accepted = record.any(Outcome::accepted);
  if (exchange.failure != http::Failure::none) {
    lesson.effect = Effect::harmful;
    return lesson;
  }
  if (!changed && !accepted) return lesson;

  const bool captured = !record.step.calls.empty() && !record.step.calls.front().captures.empty();
  lesson.effect = changed || captured ? Effect::changed : Effect::accepted;
  ++clock_;
  Hash behaviour = Hash().add(setting.kind).add(exchange.status).add(changed ? 1 : 0);
  for (const Touch& touch : touches) {
    behaviour.add(notes(*touch.entity).portrait.mode);
    add_to_story(touch, setting.event, lesson);
  }
  story_.push_back(setting.event);
  lesson.features.push_back({behaviour.value(), Tier::behaviour});
  lesson.features.push_back({hash_of(mix_of(story_, 1), "sequence"), Tier::order});
  return lesson;
}

}  // namespace rook::search
