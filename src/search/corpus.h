#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "lesson.h"
#include "rook/engine/trace.h"
#include "rook/support/random.h"

namespace rook::search {

// For each thing that a sequence has reached, the shortest known way there. Steps that got nowhere
// are left out, which leaves room to go further.
class Corpus {
 public:
  explicit Corpus(std::size_t max_steps) : max_steps_(static_cast<double>(max_steps)) {}

  void add(const engine::Trace& trace, const std::vector<Lesson>& lessons, Random& random);

  bool empty() const { return places_.empty(); }
  // Prefers what is more telling, and what sequences seldom reach.
  model::Sequence pick(Random& random);
  // A way to an action, or else to a fact, that few restarts have followed; empty if all have had
  // their turn.
  std::optional<model::Sequence> pick_for_restart();

 private:
  struct Path {
    model::Sequence steps;
    std::vector<Effect> effects;
    std::vector<Key> world_modes;  // After each step.
  };

  struct Cell {
    Key feature = 0;
    std::shared_ptr<const Path> path;
    std::size_t length = 0;  // How much of the path leads here.
    std::size_t hits = 0;
    std::size_t picks = 0;
    bool was_restarted = false;

    model::Sequence steps() const;
    model::Sequence shortcut(Random& random) const;
  };

  void reach(const Feature& feature, const std::shared_ptr<const Path>& path, Random& random);

  double max_steps_;
  std::array<std::vector<Cell>, tier_count> tiers_;
  std::map<Key, std::pair<Tier, std::size_t>> places_;  // Of each feature's cell.
  // Features that had a cell and lost it do not count as new again.
  std::vector<bool> seen_ = std::vector<bool>(1 << 22);
  std::map<std::string, int> restarts_after_;  // By action.
};

}  // namespace rook::search
