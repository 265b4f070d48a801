#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "rook/model/model.h"

namespace rook::engine {

// The rules that an execution checks, and what it must therefore keep track of.
class RuleSet {
 public:
  RuleSet(const model::Model& model, std::vector<const model::Rule*> rules);
  // No rules, but readings as current as a builtin needs them.
  static RuleSet comparing_only(const model::Model& model);
  // Likewise, with every reader behind `state`.
  static RuleSet reading_everything(const model::Model& model);

  const std::vector<const model::Rule*>& rules() const { return rules_; }
  // The readers behind `state` that these rules use.
  const std::vector<const model::Reader*>& state_readers() const { return state_readers_; }
  bool uses_all() const { return uses_all_; }
  bool uses_history() const { return uses_history_; }
  // Whether any of them compares what a step left with what it found.
  bool looks_back() const { return looks_back_; }
  bool has(model::Builtin builtin) const;
  // How long each request of a group, or of a serial order, gets to take effect.
  std::chrono::milliseconds time_to_serialise() const;
  // Whether a step rule means the same for a group's member, whatever the others did.
  bool fits_groups(const model::Rule& rule) const;

 private:
  std::vector<const model::Rule*> rules_;
  std::vector<const model::Rule*> fit_for_groups_;
  std::vector<const model::Reader*> state_readers_;
  bool uses_all_ = false;
  bool uses_history_ = false;
  bool looks_back_ = false;
};

// Whether a rule sets what a step left against what it found.
bool compares_with_past(const model::Rule& rule);

}  // namespace rook::engine
