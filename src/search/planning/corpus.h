#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "learning/lesson.h"
#include "rook/engine/trace.h"
#include "rook/support/random.h"

namespace rook::search {

// For each thing that a sequence has reached, the shortest known way there. Steps that got nowhere
// are left out, which leaves room to go further.
class Corpus {
 public:
  explicit Corpus(std::size_t max_steps) : max_steps_(static_cast<double>(max_steps)) {}

  // `sequence` is the index that a way was picked for, if one was.
  void add(std::size_t sequence, const engine::Trace& trace, const std::vector<Lesson>& lessons,
           Random& random);

  bool empty() const { return places_.empty(); }
  // Prefers what is more telling, what sequences seldom reach, and what has led further.
  model::Sequence pick(std::size_t sequence, Random& random);
  // A way to an action, or else to a fact, that few restarts have followed; empty if all have had
  // their turn.
  std::optional<model::Sequence> pick_for_restart();

 private:
  struct Path {
    model::Sequence steps;
    std::vector<Effect> effects;
    std::vector<Key> world_modes;  // After each step.
  };

  // What came of the sequences that began at a cell.
  struct Yield {
    int sequences = 0;
    int with_news = 0;
    int further_steps = 0;
    int astray = 0;  // How many have ended since the cell was last reached.

    double promise() const;
  };

  struct Origin {
    Key feature = 0;
    std::size_t length = 0;
  };

  struct Cell {
    Key feature = 0;
    std::shared_ptr<const Path> path;
    std::size_t length = 0;  // How much of the path leads here.
    std::size_t hits = 0;
    std::size_t picks = 0;
    Yield yield;
    bool was_restarted = false;

    model::Sequence steps() const;
    model::Sequence shortcut(Random& random) const;
  };

  Cell* find(Key feature);
  // Returns whether the feature is new.
  bool reach(const Feature& feature, const std::shared_ptr<const Path>& path, Random& random);
  void credit(std::size_t sequence, const std::vector<Lesson>& lessons, bool brought_news);

  double max_steps_;
  std::array<std::vector<Cell>, tier_count> tiers_;
  std::map<Key, std::pair<Tier, std::size_t>> places_;  // Of each feature's cell.
  // Features that had a cell and lost it do not count as new again.
  std::vector<bool> seen_ = std::vector<bool>(1 << 22);
  std::map<std::size_t, Origin> origins_;      // Of the sequences under way.
  std::map<std::string, int> restarts_after_;  // By action.
};

}  // namespace rook::search
