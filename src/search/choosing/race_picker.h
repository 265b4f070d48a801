#pragma once

#include <optional>

#include "choosing/call_picker.h"
#include "choosing/value_picker.h"

namespace rook::search {

struct Race {
  model::Step step;
  Key key = 0;     // These calls against each other, in this kind of state.
  Key events = 0;  // In any state.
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
  struct Entrant {
    Candidate candidate;
    std::vector<std::size_t> family;
    Key state = 0;
    double promise = 0;
  };

  Entrant enter(Candidate candidate) const;
  static bool share_something(const Entrant& one, const Entrant& other);
  static Race race_of(const Entrant& one, const Entrant& other);
  model::Step form_group(Candidate one, Candidate other, std::size_t room);

  const Plan& plan_;
  const Notebook& notebook_;
  CallPicker& calls_;
  ValuePicker& values_;
  Random& random_;
};

}  // namespace rook::search
