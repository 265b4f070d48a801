#pragma once

#include <optional>
#include <string>

#include "rook/engine/trace.h"
#include "rook/engine/world.h"

namespace rook::engine {

// A running sequence, as seen by whoever chooses its next step.
class Situation {
 public:
  virtual ~Situation() = default;

  virtual const World& world() const = 0;
  // Whether `owner` and `where` let `candidate` be bound, given the call's actor and the names that
  // it binds so far. It sets up any actor that `where` looks into.
  virtual bool admits(const model::Requirement& requirement, const std::string& candidate,
                      const model::Call& call) = 0;
};

class StepSource {
 public:
  virtual ~StepSource() = default;

  // Empty ends the sequence. A step that cannot be bound is skipped.
  virtual std::optional<model::Step> next(Situation& situation) = 0;
  // Whether to read the entity after the step. Only a reading that no rule, template or `where`
  // uses may be left out.
  virtual bool wants_reading(const Entity& /*entity*/, const StepRecord& /*record*/) {
    return true;
  }
  // Called once the step's rules are checked, or it has ended the sequence.
  virtual void observe(const StepRecord& /*record*/, const World& /*world*/) {}
};

}  // namespace rook::engine
