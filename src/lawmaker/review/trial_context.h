#pragma once

#include "rook/engine/context.h"
#include "rook/engine/target.h"

namespace rook::lawmaker {

// The context for trying a model on an app that outlives it. The app's log will hold the tokens of
// this trial, so they are handed on.
class TrialContext : public engine::Context {
 public:
  TrialContext(const model::Model& model, engine::Target& target, Secrets& lasting)
      : Context(model, current_environment(), false), lasting_(lasting) {
    target.forget_shared_sessions();
  }
  ~TrialContext() { lasting_.add_all(secrets); }
  TrialContext(const TrialContext&) = delete;
  TrialContext& operator=(const TrialContext&) = delete;

 private:
  Secrets& lasting_;
};

}  // namespace rook::lawmaker
