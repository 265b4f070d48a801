#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/model/model.h"

namespace rook::engine {

// Something that a step captured, or an actor.
struct Entity {
  std::size_t index = 0;  // Its place in the world.
  std::string type;
  std::string name;
  std::optional<std::string> owner;
  const model::Role* role = nullptr;  // Set for an actor.
  const model::Reader* reader = nullptr;
  Value captured;
  Value reading;  // Null before the first.
  bool gone = false;
  bool superseded = false;  // Its id now belongs to a later entity.
  Value value;              // What expressions see. Call refresh() after changing the rest.

  void refresh();
};

// What was known of a world at one moment.
struct Snapshot {
  std::vector<Value> entities;  // By index.
  Value state;
};

// The entities of one sequence, in the order in which they appeared. References to them stay valid.
class World {
 public:
  explicit World(const model::Model& model) : model_(&model) {}

  const std::deque<Entity>& entities() const { return entities_; }
  Entity& at(std::size_t index) { return entities_[index]; }
  const Entity* find(std::string_view name) const;

  Entity& add_actor(const model::ActorId& actor, Value fields);
  // The earlier entity that these fields identify, if any.
  Entity* find_same(const std::string& type, const Value& fields,
                    const std::optional<std::string>& owner);
  // With no name, or one that is taken, it gets the next of "order1", "order2".
  Entity& add(const std::string& type, Value fields, std::optional<std::string> owner,
              std::string name);

  const Value& state() const { return state_; }
  void set_state(Value state) { state_ = std::move(state); }

  Snapshot snapshot() const;
  // `all`, as it was at that moment.
  Value all(const Snapshot& moment) const;

 private:
  const model::Model* model_;
  std::deque<Entity> entities_;
  Value state_ = Value::Map{};
};

// `top`'s fields over `base`'s, or just `top` unless both are maps.
Value overlay(const Value& base, const Value& top);

}  // namespace rook::engine
