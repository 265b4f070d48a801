#pragma once

#include <map>
#include <string>
#include <vector>

#include "rook/engine/step_source.h"

namespace rook::mapper::trial {

// Calls, one after another. The names in their `captures` are the script's own.
using Script = std::vector<model::Call>;

Script followed_by(Script script, model::Call call);
Script without_last(Script script);
// The call that captures this entity, or null.
const model::Call* maker_of(const Script& script, const std::string& entity);
// With one actor in the other's place throughout, and the reverse.
Script with_actors_swapped(Script script, const std::string& one, const std::string& other);

// Offers a script's calls to the executor. It ends at a call that was not accepted, since the
// later ones count on it.
class Recital : public engine::StepSource {
 public:
  explicit Recital(Script script) : script_(std::move(script)) {}

  std::optional<model::Step> next(engine::Situation& situation) override;
  void observe(const engine::StepRecord& record, const engine::World& world) override;

  bool is_finished() const { return accepted_ == script_.size(); }
  // The call with the names that its entities have in the running sequence.
  model::Call translate(model::Call call) const;

 private:
  Script script_;
  std::size_t offered_ = 0;
  std::size_t accepted_ = 0;
  std::map<std::string, std::string> names_;
};

}  // namespace rook::mapper::trial
