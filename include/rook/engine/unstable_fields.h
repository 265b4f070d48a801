#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "rook/engine/trace.h"

namespace rook::engine {

// The leaves that builtins have learned to skip, such as "order.items[].id". Thread-safe.
class UnstableFields {
 public:
  UnstableFields() = default;
  // For one sequence that shares its instance. What it sees change may be another sequence's doing,
  // and to skip that field from then on could hide a bug, so it keeps to itself all but clocks.
  explicit UnstableFields(UnstableFields& settled) : settled_(&settled) {}
  // It changed between two readings with no step between them: a clock, a counter, a job's work.
  void add_drifting(const Difference& seen);
  // It differed between two runs of the same steps: an id, a token.
  void add_varying(const Difference& seen);

  bool skipped_by(model::Builtin builtin, const std::string& field) const;
  std::vector<std::string> list_for(model::Builtin builtin) const;

 private:
  UnstableFields* settled_ = nullptr;
  mutable std::mutex mutex_;
  std::set<std::string> drifting_;
  std::set<std::string> varying_;
};

}  // namespace rook::engine
