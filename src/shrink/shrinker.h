#pragma once

#include <set>
#include <string>

#include "ordering.h"
#include "rook/shrink/shrink.h"

namespace rook::shrink {

// Holds the simplest failing sequence so far. Passes propose; consider() alone decides.
class Shrinker {
 public:
  Shrinker(const model::Model& model, model::Sequence failing, const Attempt& attempt,
           const Settings& settings);

  const model::Model& model() const { return model_; }
  // Changes whenever consider() returns true.
  const model::Sequence& best() const { return best_; }
  // Keeps the candidate if it is simpler and breaks the rule. Steps that lack what they need are
  // taken out first.
  bool consider(model::Sequence candidate);

  Result run();

 private:
  struct OutOfTime {};

  void run_passes();

  const model::Model& model_;
  const Attempt& attempt_;
  const Settings& settings_;
  model::Sequence best_;
  Complexity complexity_;
  std::set<std::string> tried_;
  std::size_t runs_ = 0;
  std::size_t improvements_ = 0;
};

}  // namespace rook::shrink
