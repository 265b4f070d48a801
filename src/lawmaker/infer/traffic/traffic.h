#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rook/search/recording.h"

namespace rook::lawmaker::infer {

// One recorded step, with what a rule would have seen there.
struct Moment {
  const search::Recording* recording = nullptr;
  std::size_t index = 0;
  Value all;
  Value all_before;
  Value history;
  // An actor with a reader came in with this step, so there is no reading of it from before.
  bool lacks_before = false;
  // The actor is also the other party, in an action that has been accepted with two.
  bool is_with_oneself = false;

  const search::RecordedStep& step() const { return recording->steps[index]; }
  model::Step::Kind kind() const { return step().record.step.kind; }
  const std::vector<model::Call>& calls() const { return step().record.step.calls; }
  // Null if there is no such entity then.
  const Value* after(const std::string& entity) const;
  const Value* before(const std::string& entity) const;
  // No correct app lets a group, a retry or one entity under two names do what other
  // requests cannot. A break there tells on the app, and not on the rule.
  bool is_ordinary() const;
};

// A request that was sent on its own.
struct Attempt {
  const Moment* moment = nullptr;

  const model::Call& call() const { return moment->calls().front(); }
  // The entity that is required or captured under this name, or "actor"; empty if there is none.
  std::string entity(const std::string& name) const;
  const Value* before(const std::string& name) const { return moment->before(entity(name)); }
  const Value* after(const std::string& name) const { return moment->after(entity(name)); }
  // Whether someone other than the actor owns it.
  bool is_foreign(const std::string& name) const;
};

// The steps of every recording, in order.
std::vector<Moment> moments_of(const model::Model& model,
                               const std::vector<search::Recording>& recordings);

bool is_gone(const Value& entity);

}  // namespace rook::lawmaker::infer
