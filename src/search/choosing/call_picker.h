#pragma once

#include <optional>
#include <vector>

#include "choosing/appraiser.h"
#include "rook/engine/step_source.h"
#include "rook/support/random.h"

namespace rook::search {

// Chooses who does what to which entity. It surveys the calls that could run, and takes one
// by how much it promises.
class CallPicker {
 public:
  struct Style {
    // How much more the entity last touched is wanted than one that was left long ago.
    double focus = 0;
    bool takes_edges = false;
  };

  CallPicker(const model::Model& model, const Plan& plan, const Guidance& guidance,
             const Notebook& notebook, Random& random)
      : model_(model),
        plan_(plan),
        guidance_(guidance),
        notebook_(notebook),
        random_(random),
        appraiser_(plan, guidance, notebook) {}

  // `may_probe` and `obsession` are as for Appraiser::promise().
  std::optional<Candidate> pick(engine::Situation& situation, bool may_probe, double obsession);
  // Keeps what `given` says, and fills in the rest so that it is likely to be accepted.
  std::optional<Candidate> complete(engine::Situation& situation, const model::Call& given);

  // A call or two of each action that can run now.
  std::vector<Candidate> survey(engine::Situation& situation, bool for_group);

  const Appraiser& appraiser() const { return appraiser_; }

 private:
  std::vector<double> action_weights(bool for_group) const;
  double crowding(const model::Action& action, bool for_group) const;
  model::Call sketch(const model::Action& action, const Candidate* earlier);
  bool has_many_ways(const model::Action& action) const;
  std::optional<Candidate> draw(engine::Situation& situation, const model::Call& given,
                                const Style& style);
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
  Appraiser appraiser_;
};

}  // namespace rook::search
