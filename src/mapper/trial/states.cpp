#include <algorithm>

#include "trial/actions.h"
#include "trial/budget.h"
#include "trial/recipes.h"
#include "trial/stages.h"
#include "trial/walk.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;

// None for a refusal that no state explains, and few for one that it seldom does.
std::size_t walks_worth(const DraftAction& action, const Standing& standing) {
  constexpr std::size_t few = 8;
  constexpr std::size_t many = 36;
  if (!standing.refusal) return few;
  const Answer& refusal = *standing.refusal;
  const int status = refusal.status();
  if (status == 401 || status == 405 || status == 415 || status == 501) return 0;
  const auto is_about_form = [](const Complaint& complaint) {
    return complaint.kind != Complaint::Kind::unclear &&
           complaint.kind != Complaint::Kind::bounds && !complaint.path.empty();
  };
  const bool is_malformed = refusal.faults_request() &&
                            std::ranges::any_of(complaints_about(action, refusal), is_about_form);
  return is_malformed || refusal.denies_access() || refusal.failed() ? few : many;
}

bool ends_accepted(Ledger& ledger, const Script& script) {
  const auto is_bound = [&](const model::Call& call) {
    return std::ranges::all_of(call.refs, [&](const auto& ref) {
      return maker_of(script, ref.second) != nullptr || ledger.role_of(ref.second) != nullptr;
    });
  };
  if (!ledger.rig.has_budget() || !std::ranges::all_of(script, is_bound)) return false;
  const auto answer = send_version(ledger, ledger.action(script.back().action), script, true);
  return answer && answer->accepted;
}

// Without the calls that the last one does not need. One that is undone can go only with its
// undoing.
Script shortened(Ledger& ledger, Script script) {
  for (const std::ptrdiff_t width : {1, 2}) {
    for (std::ptrdiff_t start = std::ssize(script) - 1 - width; start >= 0; --start) {
      if (start + width >= std::ssize(script)) continue;
      Script shorter = script;
      shorter.erase(shorter.begin() + start, shorter.begin() + start + width);
      if (ends_accepted(ledger, shorter)) script = std::move(shorter);
    }
  }
  Script modest = script;
  for (model::Call& call : modest) {
    for (const model::Param& param : ledger.action(call.action).params) {
      Value* value = model::lookup(call.params, param.name);
      if (value != nullptr && param.is_numeric()) *value = modest_value(param);
    }
  }
  return modest != script && ends_accepted(ledger, modest) ? modest : script;
}

bool is_by_stranger(Ledger& ledger, const Script& script) {
  const auto peer = peer_of(ledger, script.back().actor);
  return peer && std::ranges::any_of(script.back().refs, [&](const auto& ref) {
           return owner_in(script, ref.second) == peer;
         });
}

// Follows up the calls of the goal in a walk that were accepted, or refused in a new way: a check
// of the state may have been hiding one of the body or the role.
bool follow_up(Ledger& ledger, Recruiter& recruiter, const std::string& goal, const Run& run) {
  constexpr std::size_t most_gists = 8;
  Standing& standing = ledger.standing(goal);
  Script opening;
  for (std::size_t index = 0; index < run.calls.size() && standing.is_open(); ++index) {
    const model::Call& call = run.calls[index];
    const Answer& answer = run.answers[index];
    if (call.action != goal) {
      if (call.ok) opening.push_back(call);
      continue;
    }
    const Script script = followed_by(opening, call);
    if (call.ok) return attempt(ledger, recruiter, shortened(ledger, script));
    const bool may_be_mended = answer.faults_request() ||
                               (answer.status() == 403 && !is_by_stranger(ledger, script)) ||
                               answer.status() / 100 == 3 || answer.failed();
    if (may_be_mended && standing.gists.size() < most_gists &&
        !standing.gists.contains(answer.gist()) && attempt(ledger, recruiter, script)) {
      return true;
    }
  }
  return false;
}

bool seek_state(Ledger& ledger, Recruiter& recruiter, const DraftAction& action, Random& random) {
  Standing& standing = ledger.standing(action.name);
  WalkPlan plan{.moves = neighbours_of(ledger, action)};
  // What took the longest to reach is the likeliest to be the step before.
  std::vector<Script> openings;
  for (const DraftAction* move : plan.moves) {
    const Script& witness = *ledger.standing(move->name).witness;
    if (move->request.method != "DELETE" || action.request.method != "DELETE") {
      openings.push_back(witness);
    }
  }
  std::ranges::stable_sort(openings, std::greater(), &Script::size);
  openings.emplace_back();

  for (std::size_t count = 0; count < walks_worth(action, standing); ++count) {
    if (!standing.is_open() || !ledger.rig.has_budget(budget::for_states)) break;
    DraftAction goal = action;
    goal.captures.clear();
    plan.goal = &goal;
    plan.opening = without_last(*lead_up_to(ledger, goal, openings[count % openings.size()]));
    if (follow_up(ledger, recruiter, action.name, walk(ledger, plan, random))) return true;
  }
  return false;
}

}  // namespace

bool seek_states(Ledger& ledger, Recruiter& recruiter) {
  bool has_found = false;
  for (const DraftAction& action : ledger.draft.actions) {
    Standing& standing = ledger.standing(action.name);
    if (!ledger.rig.has_budget(budget::for_states)) break;
    if (!standing.is_open() || standing.tries == 0) continue;
    // Walks are worth repeating only with more to do on them.
    const auto neighbours = neighbours_of(ledger, action);
    if (neighbours == standing.walked_with) continue;
    standing.walked_with = neighbours;
    Random random(neighbours.size());
    standing.needs_state = seek_state(ledger, recruiter, action, random);
    has_found = has_found || standing.needs_state;
  }
  return has_found;
}

}  // namespace rook::mapper::trial
