#pragma once

#include <optional>
#include <vector>

#include "choosing/race_picker.h"
#include "rook/engine/renaming.h"

namespace rook::search {

// Turns a plan into steps, one at a time, as the sequence runs.
class Generator : public engine::StepSource {
 public:
  Generator(const model::Model& model, const Plan& plan, const Guidance& guidance);

  std::optional<model::Step> next(engine::Situation& situation) override;
  bool wants_reading(const engine::Entity& entity, const engine::StepRecord& record) override;
  void observe(const engine::StepRecord& record, const engine::World& world) override;

  // One for each step, as far as the first group or restart. What follows those depends on timing,
  // and would make the rest of the search depend on it too.
  std::vector<Lesson> take_lessons() { return std::move(lessons_); }

 private:
  std::optional<model::Step> fill(const Slot& slot, engine::Situation& situation);
  std::optional<model::Step> follow(const model::Step& given, engine::Situation& situation);
  std::optional<model::Step> improvise(engine::Situation& situation, bool is_detour);
  void follow_successor(const model::Call& call);
  model::Call with_current_names(model::Call call) const;
  model::Step single(Candidate candidate, ValuePicker::Aim aim);
  bool wants_retry();
  bool is_at_dead_end() const;
  bool was_just_refused(const model::Call& call) const;

  const model::Model& model_;
  const Plan& plan_;
  Random random_;
  Notebook notebook_;
  CallPicker calls_;
  ValuePicker values_;
  RacePicker races_;
  bool guides_values_;
  engine::Renaming renaming_;

  std::size_t next_slot_ = 0;
  std::size_t steps_taken_ = 0;
  const model::Step* given_ = nullptr;  // What the step under way was made from.
  Setting setting_;
  std::vector<Key> value_keys_;
  std::optional<model::Call> last_single_;  // Empty after a group or a fault.
  std::vector<model::Call> just_refused_;   // Since the last step that got somewhere.
  bool took_detour_ = false;
  bool is_learning_ = true;
  std::vector<Lesson> lessons_;
};

}  // namespace rook::search
