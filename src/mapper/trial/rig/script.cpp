#include "trial/rig/script.h"

namespace rook::mapper::trial {

Script followed_by(Script script, model::Call call) {
  script.push_back(std::move(call));
  return script;
}

Script without_last(Script script) {
  script.pop_back();
  return script;
}

const model::Call* maker_of(const Script& script, const std::string& entity) {
  for (const model::Call& call : script) {
    for (const auto& capture : call.captures) {
      if (capture.second == entity) return &call;
    }
  }
  return nullptr;
}

Script with_actors_swapped(Script script, const std::string& one, const std::string& other) {
  const auto swap = [&](std::string& name) {
    if (name == one || name == other) name = name == one ? other : one;
  };
  for (model::Call& call : script) {
    if (call.actor) swap(*call.actor);
    for (auto& ref : call.refs) {
      swap(ref.second);
    }
  }
  return script;
}

model::Call Recital::translate(model::Call call) const {
  for (auto& ref : call.refs) {
    if (const auto known = names_.find(ref.second); known != names_.end()) {
      ref.second = known->second;
    }
  }
  return call;
}

std::optional<model::Step> Recital::next(engine::Situation& /*situation*/) {
  if (is_finished() || accepted_ < offered_) return std::nullopt;
  return model::Step{.calls = {translate(script_[offered_++])}};
}

void Recital::observe(const engine::StepRecord& record, const engine::World& /*world*/) {
  const model::Call& sent = record.step.calls.front();
  if (!sent.ok) return;
  for (const auto& [type, name] : script_[accepted_++].captures) {
    if (const std::string* given = model::lookup(sent.captures, type)) names_[name] = *given;
  }
}

}  // namespace rook::mapper::trial
