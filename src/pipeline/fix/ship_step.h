#pragma once

#include "fix/bundle.h"
#include "rook/repair/source.h"
#include "rook/repair/stopwatch.h"

namespace rook::pipeline {

struct Cargo {
  const Bundle& bundle;
  const git::Changes& patch;
  bool is_users_own = false;  // Then it needs no approval.
  bool has_sibling = false;   // This run has put another fix on a branch.
};

// Keeps a patch that failed no check and, if it counts as verified, ships it.
class ShipStep {
 public:
  ShipStep(const repair::Source& source, const RunOptions& options, const Face& face,
           repair::Stopwatch& waiting)
      : source_(source), options_(options), face_(face), waiting_(waiting) {}

  // Gives the fix its verdict. What goes wrong becomes its reason.
  void run(Fix& fix, const Cargo& cargo);

 private:
  bool confirms(Confirmation::Kind kind, const Fix& fix, std::string question, bool suggests_yes);
  void keep_patch(Fix& fix, const Cargo& cargo) const;
  bool counts_as_verified(Fix& fix);
  void commit(Fix& fix, const Cargo& cargo);
  void offer_pull_request(Fix& fix, const Cargo& cargo);

  const repair::Source& source_;
  const RunOptions& options_;
  const Face& face_;
  repair::Stopwatch& waiting_;
};

}  // namespace rook::pipeline
