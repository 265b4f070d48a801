#include "onboarding/approval.h"

#include <algorithm>

namespace rook::pipeline {
namespace {

using model::RuleStatus;
using Choice = RuleAnswer::Choice;

// An edit is a proposal like any other, and goes before the Critic.
Choice ask(lawmaker::Verdict& verdict, RuleQuestion question, User& user,
           const lawmaker::Court& court) {
  while (true) {
    RuleAnswer answer = user.review(question);
    if (answer.choice != Choice::edit) return answer.choice;
    lawmaker::Proposal edited = verdict.proposal;
    edited.rule = std::move(answer.edited);
    lawmaker::Verdict heard = lawmaker::criticise({edited}, court).front();
    question.objection_to_edit = heard.objection;
    if (heard.passed()) verdict = std::move(heard);
  }
}

RuleStatus status_for(Choice choice, const lawmaker::Verdict& verdict) {
  if (choice == Choice::reject) return RuleStatus::rejected;
  const bool is_approved =
      choice == Choice::approve || (choice == Choice::decide_the_rest && verdict.needs_no_person());
  return is_approved ? RuleStatus::approved : RuleStatus::proposed;
}

}  // namespace

std::vector<lawmaker::Proposal> approve(std::vector<lawmaker::Verdict> verdicts, User* user,
                                        const lawmaker::Court& court) {
  std::erase_if(verdicts, [](const lawmaker::Verdict& verdict) { return !verdict.passed(); });
  // The app's own rules first, those with evidence before the rest, and the builtins last.
  std::ranges::stable_sort(verdicts, {}, [](const lawmaker::Verdict& verdict) {
    return std::pair(verdict.proposal.basis == lawmaker::Proposal::Basis::builtin,
                     verdict.proposal.basis);
  });

  std::vector<lawmaker::Proposal> proposals;
  Choice choice = user != nullptr ? Choice::leave_proposed : Choice::decide_the_rest;
  for (lawmaker::Verdict& verdict : verdicts) {
    if (choice != Choice::decide_the_rest) {
      choice = ask(verdict, {verdict, proposals.size() + 1, verdicts.size()}, *user, court);
    }
    verdict.proposal.rule.status = status_for(choice, verdict);
    proposals.push_back(verdict.proposal);
  }
  return proposals;
}

}  // namespace rook::pipeline
