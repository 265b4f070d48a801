#include "trial/actions.h"

#include <algorithm>

#include "trial/budget.h"
#include "trial/recipes.h"
#include "trial/repair/mend.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;

class Attempt {
 public:
  Attempt(Ledger& ledger, Recruiter& recruiter, Script script)
      : ledger_(ledger),
        recruiter_(recruiter),
        script_(std::move(script)),
        action_(ledger.action(script_.back().action)),
        standing_(ledger.standing(action_.name)) {}

  bool run();

 private:
  std::optional<Answer> send(const DraftAction& version) {
    return send_version(ledger_, version, script_);
  }
  void repair();
  bool try_peer();
  bool change_role();

  Ledger& ledger_;
  Recruiter& recruiter_;
  Script script_;
  DraftAction& action_;
  Standing& standing_;
  Answer answer_;
};

void Attempt::repair() {
  // Guessing twice at the same refusal would only cost time.
  const bool is_news = standing_.gists.insert(answer_.gist()).second;
  if (!answer_.accepted && (!is_news || !answer_.answered())) return;
  const Answer before = answer_;
  const Sender sender = [&](const DraftAction& version) {
    return ledger_.rig.has_budget() ? send(version) : std::nullopt;
  };
  Mended mended = mend({action_, answer_}, sender, ledger_.hints());
  action_ = std::move(mended.action);
  answer_ = std::move(mended.answer);
  standing_.gists.insert(answer_.gist());
  if (before.failed() && answer_.accepted) standing_.failure = ledger_.quote(before);
}

// Nobody may approve their own report, or bid for their own lot.
bool Attempt::try_peer() {
  const auto peer = peer_of(ledger_, script_.back().actor);
  if (!peer || action_.requirements.empty()) return false;
  Script other = script_;
  other.back() = with_actors_swapped({other.back()}, *other.back().actor, *peer).front();
  const auto answer = send_version(ledger_, action_, other);
  const bool is_better =
      answer && (answer->accepted || (answer_.denies_access() && answer->faults_request()));
  if (!is_better) return false;
  script_ = std::move(other);
  answer_ = *answer;
  return true;
}

bool Attempt::change_role() {
  const RoleTest test = [&](const std::string& role) {
    DraftAction version = action_;
    version.roles = {role};
    return send(version);
  };
  const auto admitted = recruiter_.find_role(action_, answer_, test);
  if (!admitted) return false;
  if (std::ranges::count(action_.roles, admitted->role) == 0) action_.roles = {admitted->role};
  DraftAction as_admitted = action_;
  as_admitted.roles = {admitted->role};
  script_ = *lead_up_to(ledger_, as_admitted, without_last(script_), script_.back());
  answer_ = admitted->answer;
  return true;
}

bool Attempt::run() {
  constexpr int most_rounds = 3;
  const auto first = send(action_);
  if (!first) return false;
  answer_ = *first;
  for (int round = 0; round < most_rounds; ++round) {
    repair();
    if (answer_.accepted || answer_.failed()) break;
    const bool is_shut_out = answer_.denies_access() || answer_.status() == 404;
    if (!try_peer() && !(is_shut_out && change_role())) break;
  }
  // A server error says more than any refusal.
  if (!answer_.accepted && !(standing_.refusal && standing_.refusal->failed())) {
    standing_.refusal = answer_;
  }
  if (!answer_.answered()) standing_.obstacle = "it was never accepted: " + ledger_.quote(answer_);
  if (answer_.accepted) {
    adopt(ledger_, *lead_up_to(ledger_, action_, without_last(script_), script_.back()), answer_);
  }
  return standing_.works();
}

// What a first refusal may be down to: entities that were made together.
bool attempt_in_each_manner(Ledger& ledger, Recruiter& recruiter, const DraftAction& action) {
  const auto together = lead_up_to(ledger, action);
  if (!together) return false;
  if (attempt(ledger, recruiter, *together)) return true;
  const auto apart = lead_up_to(ledger, action, {}, {}, {.shares_parents = false});
  return ledger.standing(action.name).is_open() && apart && apart->size() != together->size() &&
         attempt(ledger, recruiter, *apart);
}

}  // namespace

std::optional<Answer> send_version(Ledger& ledger, DraftAction version, const Script& script,
                                   bool fresh_actors) {
  const auto whole = lead_up_to(ledger, version, without_last(script), script.back());
  if (!whole) return std::nullopt;
  const auto is_same_action = [&](const model::Call& call) { return call.action == version.name; };
  if (std::ranges::count_if(*whole, is_same_action) == 1) version.captures.clear();
  const Run run = ledger.run(*whole, {.variant = &version, .fresh_actors = fresh_actors});
  Standing& standing = ledger.standing(version.name);
  if (!run.reached_end_of(*whole)) {
    if (run.stop) standing.trouble = run.stop->message;
    return std::nullopt;
  }
  standing.crashed = standing.crashed || run.crashed;
  return run.answers.back();
}

bool attempt(Ledger& ledger, Recruiter& recruiter, const Script& script) {
  return Attempt(ledger, recruiter, script).run();
}

void try_actions(Ledger& ledger, Recruiter& recruiter) {
  constexpr int most_tries = 3;
  const auto knowledge = [&] { return ledger.recipes.size() + ledger.draft.roles.size(); };
  // An action is tried again only if a new type or role may be what it lacked.
  const auto is_due = [&](const Standing& standing) {
    if (!standing.is_open() || standing.tries >= most_tries) return false;
    if (standing.tries == 0) return true;
    return standing.known < knowledge() && (!standing.refusal || standing.refusal->status() != 409);
  };
  for (int tries = 0; tries < most_tries && ledger.rig.has_budget(budget::for_actions);) {
    const std::size_t known = knowledge();
    for (const DraftAction& action : ledger.draft.actions) {
      Standing& standing = ledger.standing(action.name);
      if (!ledger.rig.has_budget(budget::for_actions)) return;
      if (standing.tries > tries || !is_due(standing) || !lead_up_to(ledger, action)) continue;
      ++standing.tries;
      standing.gists.clear();
      attempt_in_each_manner(ledger, recruiter, action);
      standing.known = knowledge();
    }
    if (knowledge() == known) ++tries;
  }
}

}  // namespace rook::mapper::trial
