#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rook/lawmaker/additions.h"
#include "rook/lawmaker/review.h"

namespace rook::lawmaker {
namespace {

template <typename Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item.name, &Item::name) == 0) items.push_back(item);
}

bool is_refusal(const Proposal& proposal) {
  return !proposal.actions.empty() &&
         std::ranges::all_of(proposal.actions, &model::DraftAction::expect_refused);
}

// `expect: refused` is a rule of its own, and one that is always approved.
void add_refusal(model::Draft& draft, const Proposal& proposal) {
  const model::DraftRule& rule = proposal.rule;
  const bool is_approved = rule.status == model::RuleStatus::approved;
  if (!is_approved) draft.rules.push_back(rule);
  for (model::DraftAction action : proposal.actions) {
    if (is_approved) {
      action.comment = fmt::format("{}\n{}", rule.text, fmt::join(rule.evidence, "\n"));
    } else {
      action.expect_refused = false;
      action.weight = 0;
      action.comment = fmt::format(
          "To check rule {}, put `expect: refused` in place of `weight: 0`, and delete the rule.",
          rule.id);
    }
    add_once(draft.actions, action);
  }
}

}  // namespace

void add_proposals(model::Draft& draft, const std::vector<Proposal>& proposals) {
  for (const Proposal& proposal : proposals) {
    const bool is_approved = proposal.rule.status == model::RuleStatus::approved;
    for (const model::Scenario& scenario : proposal.scenarios) {
      if (is_approved) add_once(draft.scenarios, scenario);
    }
    if (is_refusal(proposal)) {
      add_refusal(draft, proposal);
      continue;
    }
    draft.rules.push_back(proposal.rule);
    for (model::DraftAction action : proposal.actions) {
      if (!is_approved) action.weight = 0;
      action.expect_refused = action.expect_refused && is_approved;
      add_once(draft.actions, action);
    }

    if (model::parse_builtin(proposal.rule.check) != model::Builtin::durable) continue;
    if (is_approved) {
      draft.faults.emplace_back("restart");
    } else {
      draft.rules.back().comment = "It also needs `search: {faults: [restart]}`.";
    }
  }
}

model::Draft additions_for(const std::vector<Proposal>& proposals) {
  model::Draft draft;
  add_proposals(draft, proposals);
  return draft;
}

}  // namespace rook::lawmaker
