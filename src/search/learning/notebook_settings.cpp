// What the notebook can tell of a call before it is sent.

#include <algorithm>

#include "learning/notebook.h"
#include "rook/engine/same_call.h"

namespace rook::search {
namespace {

using engine::Entity;

// Which choice a value is. Other kinds of param have too many values to tell apart.
Key choice_of(const model::Param& param, const model::Call& call) {
  const Value* value = model::lookup(call.params, param.name);
  if (param.kind != model::Param::Kind::choice || value == nullptr) return 0;
  return static_cast<Key>(std::ranges::find(param.choices, *value) - param.choices.begin());
}

}  // namespace

Setting Notebook::setting_of(const model::Action& action, const model::Call& call) const {
  Setting setting{.action = hash_of(action.name)};
  Hash event = Hash().add(setting.action);
  for (const auto& param : action.params) {
    event.add(choice_of(param, call));
  }
  if (action.roles.size() > 1) event.add(model_.find_actor(*call.actor)->role->name);

  Hash edge;
  Hash kind;
  Hash mix;
  Hash recent;
  const auto add = [&](const Entity* entity) {
    static const Notes unseen;
    const Notes& about = entity != nullptr ? notes(*entity) : unseen;
    edge.add(about.portrait.status);
    kind.add(about.portrait.mode);
    mix.add(about.mix).add(about.portrait.status);
    recent.add(last_events(about.story, 2)).add(about.portrait.status);
    for (const std::size_t parent : about.parents) {
      kind.add(notes_[parent].portrait.status);
      recent.add(last_events(notes_[parent].story, 1));
    }
  };
  const Entity* actor = call.actor ? world_->find(*call.actor) : nullptr;
  if (call.refs.empty()) add(actor);
  for (const auto& [name, bound] : call.refs) {
    const Entity* entity = world_->find(bound);
    add(entity);
    event.add((entity != nullptr ? entity->owner : bound) == call.actor ? 1 : 0);
    event.add(bound == call.refs.front().second ? 1 : 0);
  }
  // Whether this actor has done just this before: a second vote, a second approval.
  const auto is_same = [&](const model::Call& earlier) {
    return earlier.ok && engine::same_call(earlier, call, engine::Ignoring::params);
  };
  kind.add(std::ranges::any_of(calls_, is_same) ? 1 : 0);

  setting.event = event.value();
  const Entity* subject = call.refs.empty() ? actor : world_->find(call.refs.front().second);
  if (subject != nullptr) {
    const Key part =
        hash_of(setting.event, call.refs.empty() ? 0 : hash_of(call.refs.front().first));
    const std::vector<Key>& story = notes(*subject).story;
    setting.repeats = static_cast<int>(std::ranges::count(story, part));
    // What has happened since it last worked, in order.
    const auto since = std::find(story.rbegin(), story.rend(), part) - story.rbegin();
    if (setting.repeats > 0) recent.add(last_events(story, static_cast<std::size_t>(since))).add(1);
  }
  setting.edge = edge.add(setting.event).add(std::min(setting.repeats, 2)).value();
  setting.kind = kind.add(setting.repeats).add(setting.event).value();
  setting.mix = mix.add(setting.event).add("mix").value();
  setting.recent = recent.add(setting.event).add("recent").value();
  return setting;
}

void Notebook::conditions_of(const model::Call& call, const Setting& setting,
                             std::vector<Key>& keys) const {
  keys.assign({setting.event, setting.nth_time()});
  for (std::size_t index = 0; index < call.refs.size(); ++index) {
    const Entity* entity = world_->find(call.refs[index].second);
    if (entity == nullptr) continue;
    for (const Key fact : notes(*entity).portrait.facts) {
      keys.push_back(hash_of(setting.event + index + fact));
    }
  }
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

}  // namespace rook::search
