#pragma once

#include <optional>
#include <vector>

#include "learning/notebook.h"
#include "planning/plan.h"
#include "rook/support/random.h"

namespace rook::search {

// Chooses a call's numbers and texts. Its choices are made with the call, as part of what it is.
class ValuePicker {
 public:
  enum class Aim : std::uint8_t {
    explore,
    succeed,  // No edges: later steps count on this one.
    exhaust,  // Take all that is left, so that a second request must be refused.
  };

  ValuePicker(const Plan& plan, const Notebook& notebook, Random& random, bool guided)
      : plan_(plan), notebook_(notebook), random_(random), guided_(guided) {}

  // Fills the params that are still open. Returns keys under which to learn how each way of
  // choosing fared.
  std::vector<Key> fill(const model::Action& action, model::Call& call, Aim aim);

  enum class Source : std::uint8_t {
    simplest,
    small,
    highest,
    anywhere,
    round,
    read,
    beside_read,
    remainder,
    sent_before,
    edge,
  };

 private:
  std::optional<Value> draw(Source source, const model::Param& param, const model::Call& call);
  std::optional<Number> draw_number(Source source, const model::Param& param,
                                    const model::Call& call);
  Value draw_anywhere(const model::Param& param);
  Number draw_between(const Number& low, const Number& high, const Number& unit);
  std::string draw_text(const Number& length, std::size_t letters);
  std::optional<Value> draw_sent_before(const model::Param& param);
  const Portrait* draw_portrait(const model::Call& call);

  const Plan& plan_;
  const Notebook& notebook_;
  Random& random_;
  bool guided_;
};

}  // namespace rook::search
