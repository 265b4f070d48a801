#pragma once

#include <algorithm>
#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "rook/lawmaker/proposal.h"

namespace rook::lawmaker {

using Ids = std::vector<std::string>;

inline const Proposal& proposal(const std::vector<Proposal>& proposals, const std::string& id) {
  const auto found = std::ranges::find(proposals, id, [](const auto& one) { return one.rule.id; });
  INFO(id);
  REQUIRE(found != proposals.end());
  return *found;
}

// The rules that `--auto` would approve and that the traffic already breaks.
inline Ids alarms(const std::vector<Proposal>& proposals) {
  Ids ids;
  for (const Proposal& one : proposals) {
    const bool is_lead = !one.scenarios.empty() && one.scenarios.front().name.starts_with("a lead");
    if (one.basis == Proposal::Basis::cited && is_lead) ids.push_back(one.rule.id);
  }
  return ids;
}

}  // namespace rook::lawmaker
