#pragma once

#include <vector>

#include "learning/notebook.h"
#include "planning/plan.h"
#include "rook/search/guidance.h"

namespace rook::search {

// A call with its actor, entities and choices, but not yet its other values.
struct Candidate {
  const model::Action* action = nullptr;
  model::Call call;
  Setting setting;
  double weight = 1;
};

// 1 for what was never seen, and soon next to nothing.
double novelty(int visits);

// Says what a call promises, from all that the search has learned. The weights are tuned, on the
// benchmark's bugs.
class Appraiser {
 public:
  Appraiser(const Plan& plan, const Guidance& guidance, const Notebook& notebook)
      : plan_(plan), guidance_(guidance), notebook_(notebook) {}

  // Unless it `may_probe`, a call that is likely to be refused promises little. `obsession` is how
  // much more one promises if it changes what a rule is about.
  double promise(const Candidate& candidate, bool may_probe, double obsession) const;
  // How likely it is to get somewhere, and not to hang or crash the app.
  double usefulness(const Candidate& candidate) const;
  double acceptance(const Candidate& candidate) const;
  // Whether a rule is about the action, or about something that it changes.
  bool is_watched(Key action) const;

 private:
  double safety(const Candidate& candidate) const;
  double rarity(const Setting& setting) const;
  double worth(const Candidate& candidate) const;
  double suspicion(const Candidate& candidate) const;

  const Plan& plan_;
  const Guidance& guidance_;
  const Notebook& notebook_;
  mutable std::vector<Key> conditions_;  // Only to spare allocations.
};

}  // namespace rook::search
