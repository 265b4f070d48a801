#pragma once

#include <memory>
#include <vector>

#include "planning/corpus.h"
#include "planning/field_trials.h"
#include "planning/plan.h"
#include "rook/search/search.h"

namespace rook::search {

// Decides what each sequence is to try, from what the earlier ones taught. It must be called in the
// same order on every run: plan(i) once all sequences up to i - lookahead(i) are learned, no later.
class Planner {
 public:
  Planner(const model::Model& model, const std::vector<const model::Rule*>& rules,
          const Settings& settings, bool can_restart);

  // How many sequences may be under way. Few at first, when each has much to teach the next.
  static std::size_t lookahead(std::size_t index);

  // From now on, only starting points hold a `restart`.
  void avoid_restarts() { plans_restarts_ = false; }

  Plan plan(std::size_t index);
  void learn(std::size_t index, const engine::Trace& trace, const std::vector<Lesson>& lessons);

 private:
  std::vector<Slot> draw_slots(std::size_t index, Random& random);
  std::vector<Slot> draw_beginning(std::size_t index, Random& random);
  std::vector<Slot> vary_starting_point(Random& random) const;
  std::optional<std::vector<Slot>> plan_restart(std::size_t index, Random& random);
  std::vector<Slot> plan_race(std::size_t index, Random& random);
  std::vector<Slot> starting_point(std::size_t index) const;
  void add_free_slots(std::vector<Slot>& slots, std::size_t count) const;

  const model::Model& model_;
  const Settings& settings_;
  const Guidance& guidance_;
  std::size_t max_steps_;
  bool can_restart_;
  bool plans_restarts_;
  bool checks_durability_;

  std::set<std::string> spare_types_;

  Knowledge knowledge_;
  std::shared_ptr<const Knowledge> published_;
  std::size_t published_at_ = 0;
  Corpus corpus_;
  FieldTrials trials_;
};

}  // namespace rook::search
