#include "infer/docket.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "infer/patterns/phrasing.h"
#include "infer/traffic/ways.h"
#include "rook/support/text.h"

namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t most_citations = 3;
constexpr std::size_t most_mined = 12;
constexpr std::size_t fewest_tests_to_mine = 10;
constexpr std::size_t fewest_tests_to_doubt = 5;
constexpr std::size_t fewest_checks_to_trust = 5;
// Shares of ordinary steps that may break a rule before it counts as a misreading.
constexpr double stated_tolerance = 0.9;
constexpr double mined_tolerance = 0.5;

std::optional<Proposal::Basis> basis_of(const Candidate& candidate, const Tally& tally) {
  const Support support = candidate.grounds.support;
  if (!tally.evaluable) return std::nullopt;
  if (support == Support::stated) {
    const bool misread = !candidate.may_always_break && tally.share_broken() > stated_tolerance &&
                         tally.ordinary_tests >= fewest_tests_to_doubt;
    return misread ? std::nullopt : std::optional(Proposal::Basis::cited);
  }
  // What needs an action of its own has had no chance to show in the traffic.
  const bool borne_out =
      tally.checks >= fewest_checks_to_trust || tally.breaks > 0 || !candidate.actions.empty();
  if (support == Support::implied && tally.ordinary_breaks == 0 && borne_out) {
    return Proposal::Basis::cited;
  }
  if (tally.ordinary_tests < fewest_tests_to_mine) return std::nullopt;
  if (tally.share_broken() > mined_tolerance && !candidate.may_always_break) return std::nullopt;
  if (candidate.only_as_lead && tally.breaks == 0) return std::nullopt;
  return Proposal::Basis::mined;
}

std::string cite_traffic(const Tally& tally) {
  if (tally.breaks == 0) return fmt::format("traffic: held in {}", counted(tally.checks, "check"));
  return fmt::format("traffic: held in {} of {}; a lead, since the rest may be a bug",
                     with_thousands(tally.checks - tally.breaks), counted(tally.checks, "check"));
}

}  // namespace

void Grounds::add(Support strength, const std::string& citation) {
  if (std::ranges::count(citations, citation) == 0) {
    citations.insert(strength > support ? citations.begin() : citations.end(), citation);
  }
  support = std::max(support, strength);
}

void Grounds::add(const Grounds& more) {
  for (const std::string& citation : more.citations) {
    add(more.support, citation);
  }
}

void Grounds::add(const Guard& guard) {
  add(guard.switchable ? Support::stated : Support::implied, guard.statement->citation);
}

bool Docket::consider(const Candidate& candidate) {
  const bool is_probe = std::ranges::any_of(candidate.actions, &model::DraftAction::expect_refused);
  Proposal proposal{.rule = {.id = is_probe ? candidate.id : slug(candidate.id),
                             .text = capitalised(candidate.text),
                             .kind = candidate.kind,
                             .scope = candidate.scope,
                             .when = conjunction(candidate.when),
                             .check = candidate.check,
                             .evidence = candidate.grounds.citations},
                    .actions = candidate.actions};
  const Tally tally = tally_of(proposal.rule, knowledge_.moments);
  const auto basis = basis_of(candidate, tally);
  if (!basis) return false;

  proposal.basis = *basis;
  auto& evidence = proposal.rule.evidence;
  evidence.resize(std::min(evidence.size(), most_citations));
  if (tally.checks > 0) evidence.push_back(cite_traffic(tally));
  if (tally.soonest_break != nullptr) {
    proposal.scenarios.push_back(
        {"a lead on " + proposal.rule.id, steps_up_to(*tally.soonest_break, knowledge_.model)});
  } else if (tally.checks == 0 && !candidate.way_there.empty()) {
    proposal.scenarios.push_back({"reach " + proposal.rule.id, candidate.way_there});
  }
  proposals_.push_back(std::move(proposal));
  return true;
}

std::vector<Proposal> Docket::finish() {
  std::ranges::stable_sort(proposals_, {}, [](const Proposal& proposal) {
    return std::pair(proposal.basis, proposal.scenarios.empty());
  });
  const auto mined = static_cast<std::size_t>(
      std::ranges::count(proposals_, Proposal::Basis::mined, &Proposal::basis));
  proposals_.resize(proposals_.size() - mined + std::min(mined, most_mined));
  return std::move(proposals_);
}

}  // namespace rook::lawmaker::infer
