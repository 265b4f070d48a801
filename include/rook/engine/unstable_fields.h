#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "rook/model/rule.h"

namespace rook::engine {

// The leaves that builtins have learned to skip, such as "order.items[].id". Thread-safe.
class UnstableFields {
 public:
  // It changed between two readings with no step between them: a clock, a counter, a job's work.
  void add_drifting(const std::string& field);
  // It differed between two runs of the same steps: an id, a token.
  void add_varying(const std::string& field);

  bool skipped_by(model::Builtin builtin, const std::string& field) const;
  std::vector<std::string> list_for(model::Builtin builtin) const;

 private:
  mutable std::mutex mutex_;
  std::set<std::string> drifting_;
  std::set<std::string> varying_;
};

}  // namespace rook::engine
