#pragma once

#include "rook/engine/renaming.h"
#include "rook/engine/step_source.h"

namespace rook::engine {

// Offers the steps of a stored sequence. The entities of this run may be named differently, or be
// missing, so each reference follows what its stored capture turned out to be.
class Script : public StepSource {
 public:
  explicit Script(const model::Sequence& steps) : steps_(steps) {}

  std::optional<model::Step> next(Situation& situation) override;
  void observe(const StepRecord& record, const World& world) override;

 private:
  const model::Sequence& steps_;
  std::size_t offered_ = 0;
  Renaming renaming_;
};

}  // namespace rook::engine
