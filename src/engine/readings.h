#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "messenger.h"

namespace rook::engine {

// Runs the model's readers and puts what they say into the world. Throws Stopped.
class Readings {
 public:
  Readings(const model::Model& model, Messenger& messenger, World& world,
           const std::vector<const model::Reader*>& state_readers)
      : model_(model), messenger_(messenger), world_(world), state_readers_(state_readers) {}

  using Filter = std::function<bool(const Entity&)>;

  // Without a filter, every entity.
  void read_all(const Filter& is_wanted = nullptr);
  void read(Entity& entity);
  // Whether the readings still describe the app: no actor was set up since the last read_all().
  bool are_current() const { return entities_read_ == world_.entities().size(); }

 private:
  // Empty if the entity is gone. `entity` is null for a reader of `state`.
  std::optional<Value> run(const model::Reader& reader, const Entity* entity);
  std::optional<Value> run(const model::Reader& reader, const model::ReaderRequest& part,
                           const Entity* entity);
  const Entity* who_reads(const model::ReaderRequest& part, const Entity* entity);

  const model::Model& model_;
  Messenger& messenger_;
  World& world_;
  const std::vector<const model::Reader*>& state_readers_;
  std::optional<std::size_t> entities_read_;
};

}  // namespace rook::engine
