#pragma once

#include <optional>

#include "call_picker.h"
#include "value_picker.h"

namespace rook::search {

struct Race {
  model::Step step;
  Key key = 0;  // These calls against each other, in this kind of state.
};

// Forms a group where one can matter: one action twice on one entity, or two actions that share
// one.
class RacePicker {
 public:
  RacePicker(const Plan& plan, const Notebook& notebook, CallPicker& calls, ValuePicker& values,
             Random& random)
      : plan_(plan), notebook_(notebook), calls_(calls), values_(values), random_(random) {}

  // `room` is how many members still fit in the sequence.
  std::optional<Race> pick(engine::Situation& situation, std::size_t room);

 private:
  struct Pair {
    Candidate first;
    Candidate second;
    Key key;
  };

  std::optional<Candidate> draw_partner(engine::Situation& situation, const Candidate& first,
                                        const std::vector<double>& weights);
  bool share_something(const model::Call& one, const model::Call& other) const;
  double promise(const Pair& pair) const;
  model::Step form_group(Pair pair, std::size_t room);

  const Plan& plan_;
  const Notebook& notebook_;
  CallPicker& calls_;
  ValuePicker& values_;
  Random& random_;
};

}  // namespace rook::search
