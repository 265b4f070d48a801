#pragma once

#include <optional>
#include <vector>

#include "notebook.h"
#include "plan.h"
#include "rook/engine/step_source.h"
#include "rook/search/guidance.h"
#include "rook/support/random.h"

namespace rook::search {

// A call with its actor, entities and choices, but not yet its other values.
struct Candidate {
  const model::Action* action = nullptr;
  model::Call call;
  Setting setting;
};

// Chooses who does what to which entity. It draws a handful of calls that could run, and takes one
// of them by how much it promises.
class CallPicker {
 public:
  struct Style {
    // How much more the entity last touched is wanted than one that was left long ago.
    double focus = 0;
    bool takes_edges = false;
  };

  CallPicker(const model::Model& model, const Plan& plan, const Guidance& guidance,
             const Notebook& notebook, Random& random)
      : model_(model), plan_(plan), guidance_(guidance), notebook_(notebook), random_(random) {}

  std::optional<Candidate> pick(engine::Situation& situation);
  // Keeps what `given` says, and fills in the rest so that it is likely to be accepted.
  std::optional<Candidate> complete(engine::Situation& situation, const model::Call& given);

  // The weight of each action that could run now, or nothing if none could.
  std::vector<double> action_weights(bool for_group) const;
  std::optional<Candidate> draw(engine::Situation& situation, const model::Call& given,
                                const Style& style);
  std::optional<Candidate> draw_any(engine::Situation& situation,
                                    const std::vector<double>& weights);
  // How likely it is to get somewhere, and not to hang or crash the app.
  double usefulness(const Candidate& candidate) const;

 private:
  double safety(const Candidate& candidate) const;
  double promise(const Candidate& candidate) const;
  double crowding(const model::Action& action) const;
  std::vector<std::string> actors_of(const model::Role& role) const;
  std::string draw_actor(const model::Action& action, double focus);
  std::optional<std::string> draw_entity(engine::Situation& situation,
                                         const model::Requirement& requirement,
                                         const model::Call& call, double focus);
  double attention(const engine::Entity& entity, double focus) const;

  const model::Model& model_;
  const Plan& plan_;
  const Guidance& guidance_;
  const Notebook& notebook_;
  Random& random_;
};

}  // namespace rook::search
