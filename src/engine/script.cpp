#include "script.h"

namespace rook::engine {

std::optional<model::Step> Script::next(Situation& /*situation*/) {
  if (offered_ == steps_.size()) return std::nullopt;
  model::Step step = steps_[offered_++];
  for (auto& call : step.calls) {
    for (auto& [required, entity] : call.refs) {
      // No entity has an empty name, so the executor skips the call.
      entity = renaming_.resolve(entity).value_or("");
    }
  }
  for (const auto& call : step.calls) {
    renaming_.expect(call);
  }
  return step;
}

void Script::observe(const StepRecord& record, const World& /*world*/) {
  renaming_.learn(steps_[offered_ - 1], record);
}

}  // namespace rook::engine
