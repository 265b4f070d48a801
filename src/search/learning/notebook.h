#pragma once

#include <deque>
#include <string>
#include <vector>

#include "learning/lesson.h"
#include "rook/engine/trace.h"
#include "rook/support/hash.h"

namespace rook::search {

// What has happened to an entity in this sequence.
struct Notes {
  Portrait portrait;
  Value portrayed;
  std::vector<Key> story;  // The events that got somewhere, in order.
  Key mix = 0;             // The story without its order, counting no event above twice.
  Key watched_events = 0;  // Which of the events that a step rule is about are in the story.
  std::size_t touched_at = 0;
  std::vector<std::size_t> parents;  // What the step that made it required.
};

// One key for the end of a story, in order.
Key last_events(const std::vector<Key>& story, std::size_t count);

// A call in its circumstances, from the coarsest view to the finest.
struct Setting {
  Key action = 0;
  Key event = 0;    // The action, its choices, and whose entities it works on.
  Key edge = 0;     // With their statuses.
  Key kind = 0;     // With their modes.
  Key mix = 0;      // With what has happened to them.
  Key recent = 0;   // With the last things that happened to them.
  int repeats = 0;  // How often the event has got somewhere on these entities already.

  Key nth_time() const { return hash_of(event, repeats); }
};

// The key under which an action is counted each time that it changes what a rule mentions.
Key as_watched(Key action);

// Likewise, each time that it changes an entity of this type which it does not name.
Key as_side_effect(Key action, const std::string& type);
// The key under which an event is counted each time that it gets somewhere.
Key as_done(Key event);

// Follows one running sequence.
class Notebook {
 public:
  Notebook(const model::Model& model, const Knowledge& knowledge)
      : model_(model), knowledge_(knowledge) {}

  // Takes note of any actor that was set up since the last step.
  void catch_up(const engine::World& world);
  const engine::World& world() const { return *world_; }
  const Notes& notes(const engine::Entity& entity) const;
  // How many steps ago it was last touched; 0 for the latest step that got somewhere.
  std::size_t age(const engine::Entity& entity) const { return clock_ - notes(entity).touched_at; }
  const std::vector<model::Call>& calls() const { return calls_; }

  Setting setting_of(const model::Action& action, const model::Call& call) const;
  // The call with each fact about its entities. A fact under which it has only ever been refused is
  // likely the reason, whatever else is new.
  void conditions_of(const model::Call& call, const Setting& setting, std::vector<Key>& keys) const;
  // The entities that a call works on, and those that they were made from.
  std::vector<std::size_t> family_of(const model::Call& call) const;

  // `setting` is that of the step's call, or of the call that a retry repeated.
  Lesson record(const engine::StepRecord& record, const Setting& setting);

 private:
  struct Touch {
    const engine::Entity* entity;
    Key part;  // The name under which the call holds it.
  };

  struct Change {
    Effect effect = Effect::refused;
    bool is_watched = false;
  };

  void remember(const model::Call& call);
  std::vector<Touch> touched_by(const model::Call& call) const;
  // Repaints the entities whose values changed, and adds those that the call does not name.
  Change repaint(std::vector<Touch>& touches, Lesson& lesson);
  void add_to_story(const Touch& touch, const Setting& setting, Lesson& lesson);
  void add_guard_features(const Setting& setting, Lesson& lesson) const;
  static void add_state_features(const Portrait& portrait, Lesson& lesson);

  const model::Model& model_;
  const Knowledge& knowledge_;
  const engine::World* world_ = nullptr;
  std::deque<Notes> notes_;
  std::vector<model::Call> calls_;
  std::vector<std::string> texts_sent_;

  std::size_t clock_ = 0;
};

}  // namespace rook::search
