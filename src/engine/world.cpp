#include "rook/engine/world.h"

#include <algorithm>

#include "rook/engine/identifying_fields.h"

namespace rook::engine {
namespace {

void put(Value::Map& fields, const std::string& name, Value value) {
  if (Value* existing = model::lookup(fields, name)) {
    *existing = std::move(value);
  } else {
    fields.emplace_back(name, std::move(value));
  }
}

Value::Map merged_fields(const Value& base, const Value& top) {
  Value::Map fields;
  fields.reserve(base.as_map().size() + top.as_map().size() + 4);
  for (const auto& [name, value] : base.as_map()) {
    const Value* newer = top.find(name);
    fields.emplace_back(name, newer != nullptr ? *newer : value);
  }
  for (const auto& field : top.as_map()) {
    if (base.find(field.first) == nullptr) fields.push_back(field);
  }
  return fields;
}

std::vector<std::string> field_names(const Value& fields) {
  std::vector<std::string> names;
  for (const auto& field : fields.as_map()) {
    names.push_back(field.first);
  }
  return names;
}

}  // namespace

Value overlay(const Value& base, const Value& top) {
  return base.is_map() && top.is_map() ? Value(merged_fields(base, top)) : top;
}

void Entity::refresh() {
  Value::Map fields = reading.is_map() ? merged_fields(captured, reading) : captured.as_map();
  put(fields, "_name", name);
  put(fields, "_owner", owner ? Value(*owner) : Value());
  put(fields, "_gone", gone);
  if (role != nullptr) put(fields, "_role", role->name);
  value = std::move(fields);
}

const Entity* World::find(std::string_view name) const {
  const auto found = std::ranges::find(entities_, name, &Entity::name);
  return found == entities_.end() ? nullptr : &*found;
}

Entity& World::add_actor(const model::ActorId& actor, Value fields) {
  Entity& entity = add(actor.role->name, std::move(fields), actor.name(), actor.name());
  entity.role = actor.role;
  entity.refresh();
  return entity;
}

Entity* World::find_same(const std::string& type, const Value& fields,
                         const std::optional<std::string>& owner) {
  const model::Reader* reader = model_->find_reader(type);
  if (reader == nullptr || std::ranges::count(entities_, type, &Entity::type) == 0) return nullptr;

  const auto identity = identifying_fields(*reader, field_names(fields));
  // A reader such as `GET /cart` names no field: there, who asks is what tells entities apart.
  const bool by_owner = identity.empty() && !reader->requests.front().role;
  for (Entity& entity : entities_) {
    if (entity.type != type || entity.superseded || (by_owner && entity.owner != owner)) continue;
    const bool agrees = std::ranges::all_of(identity, [&](const std::string& name) {
      const Value* earlier = entity.captured.find(name);
      return earlier != nullptr && *earlier == *fields.find(name);
    });
    if (agrees) return &entity;
  }
  return nullptr;
}

Entity& World::add(const std::string& type, Value fields, std::optional<std::string> owner,
                   std::string name) {
  auto number = std::ranges::count(entities_, type, &Entity::type);
  while (name.empty() || find(name) != nullptr) {
    name = type + std::to_string(++number);
  }
  entities_.push_back({.index = entities_.size(),
                       .type = type,
                       .name = std::move(name),
                       .owner = std::move(owner),
                       .reader = model_->find_reader(type),
                       .captured = std::move(fields)});
  entities_.back().refresh();
  return entities_.back();
}

Snapshot World::snapshot() const {
  Snapshot moment{.state = state_};
  moment.entities.reserve(entities_.size());
  for (const Entity& entity : entities_) {
    moment.entities.push_back(entity.value);
  }
  return moment;
}

Value World::all(const Snapshot& moment) const {
  Value::Map lists;
  const auto add_list = [&](const std::string& type) {
    if (model::lookup(lists, type) != nullptr) return;
    Value::List present;
    for (std::size_t index = 0; index < moment.entities.size(); ++index) {
      const Value& value = moment.entities[index];
      if (entities_[index].type == type && !value.find("_gone")->as_bool())
        present.push_back(value);
    }
    lists.emplace_back(type, std::move(present));
  };
  for (const auto& role : model_->roles) {
    add_list(role.name);
  }
  for (const auto& action : model_->actions) {
    for (const auto& capture : action.captures) {
      add_list(capture.type);
    }
  }
  return lists;
}

}  // namespace rook::engine
