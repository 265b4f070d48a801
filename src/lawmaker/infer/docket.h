#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "infer/knowledge.h"
#include "infer/traffic/tally.h"

namespace rook::lawmaker::infer {

// How far the code or the description vouches for a rule. It decides what a break in the traffic
// means: a bug, or a rule that says more than its evidence.
enum class Support : std::uint8_t {
  none,     // Only names or traffic suggest it.
  implied,  // It follows from what was read, unless the app has an exception that was not seen.
  stated,   // It is what was read.
};

struct Grounds {
  Support support = Support::none;
  std::vector<std::string> citations;

  void add(Support strength, const std::string& citation);
  void add(const Grounds& more);
  // An app does what its guards say, so if it seems not to, the guard was misread; unless the guard
  // can be switched off.
  void add(const Guard& guard);
  explicit operator bool() const { return support != Support::none; }
};

struct Candidate {
  std::string id;
  std::string text;
  model::RuleKind kind = model::RuleKind::step;
  std::vector<std::string> scope;
  std::vector<std::string> when;  // All must hold; empty ones are left out.
  std::string check;
  Grounds grounds;
  // An app with the bug breaks it nearly every time, as one does that lacks a guard.
  bool may_always_break = false;
  // Without support it is worth a reader's time only if the traffic breaks it.
  bool only_as_lead = false;
  std::vector<model::DraftAction> actions;
  // Steps after which it applies, in case the traffic never came there.
  model::Sequence way_there;
};

// Weighs candidates against the traffic, and keeps those that stand.
class Docket {
 public:
  explicit Docket(const Knowledge& knowledge) : knowledge_(knowledge) {}

  // Whether it was kept.
  bool consider(const Candidate& candidate);
  void add(Proposal proposal) { proposals_.push_back(std::move(proposal)); }
  // Builtins, then cited rules, then the few mined ones that are most worth reading.
  std::vector<Proposal> finish();

 private:
  const Knowledge& knowledge_;
  std::vector<Proposal> proposals_;
};

}  // namespace rook::lawmaker::infer
