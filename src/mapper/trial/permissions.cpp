#include <algorithm>

#include "trial/actions.h"
#include "trial/recipes.h"
#include "trial/stages.h"
#include "trial/walk.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using Owner = model::Requirement::Owner;

bool is_shut_out(const std::optional<Answer>& answer) {
  return answer && (answer->denies_access() || answer->status() == 404);
}

// Whether anything that the role makes could be bound: then it may only be this entity that is
// closed to it.
bool makes_any_of(Ledger& ledger, const std::string& role, const DraftAction& action) {
  return std::ranges::any_of(ledger.working_actions(), [&](const DraftAction* maker) {
    const auto is_required = [&](const model::DraftCapture& capture) {
      return std::ranges::count(action.requirements, capture.type, &model::DraftRequirement::type);
    };
    return std::ranges::count(maker->roles, role) > 0 &&
           std::ranges::any_of(maker->captures, is_required);
  });
}

bool is_barred(Ledger& ledger, DraftAction action, const std::string& role, const Script& witness) {
  action.roles = {role};
  const auto answer = send_version(ledger, action, witness);
  const auto is_its_own = [&](const auto& ref) {
    const auto owner = owner_in(witness, ref.second);
    return owner && ledger.role_of(*owner)->name == role;
  };
  return answer && answer->denies_access() &&
         (std::ranges::any_of(witness.back().refs, is_its_own) ||
          !makes_any_of(ledger, role, action));
}

// A description that reserves nothing for a privileged role has it listed everywhere. It is then
// kept only where it is needed.
std::set<std::string> roles_listed_everywhere(Ledger& ledger) {
  std::set<std::string> roles;
  for (const model::DraftRole& role : ledger.draft.roles) {
    const auto lists_it = [&](const DraftAction* action) {
      return action->roles.empty() || action->request.method == "GET" ||
             std::ranges::count(action->roles, role.name) > 0;
    };
    if (role.shared && std::ranges::all_of(ledger.working_actions(), lists_it)) {
      roles.insert(role.name);
    }
  }
  return roles;
}

void drop_needless_roles(Ledger& ledger, DraftAction& action, const Script& witness,
                         const std::set<std::string>& everywhere) {
  if (action.roles.size() < 2) return;
  const std::string accepted = ledger.role_of(*witness.back().actor)->name;
  std::vector<std::string> roles = action.roles;
  std::erase_if(roles, [&](const std::string& role) {
    return role != accepted &&
           (everywhere.contains(role) || is_barred(ledger, action, role, witness));
  });
  action.roles = std::move(roles);
}

bool is_made_only_by(Ledger& ledger, const std::string& type, const std::string& role) {
  return std::ranges::all_of(ledger.working_actions(), [&](const DraftAction* maker) {
    return std::ranges::count(maker->captures, type, &model::DraftCapture::type) == 0 ||
           std::ranges::count(maker->roles, role) > 0;
  });
}

// Sharing, inviting, joining or publishing may let a stranger in after all.
bool is_ever_let_in(Ledger& ledger, const DraftAction& action, const Script& as_stranger) {
  constexpr int walks = 2;
  const model::Call& intrusion = as_stranger.back();
  const std::vector<const DraftAction*> neighbours = neighbours_of(ledger, action);
  for (const DraftAction* opener : neighbours) {
    const bool names_an_actor = std::ranges::any_of(
        opener->requirements, [&](const auto& needed) { return ledger.find_role(needed.type); });
    const Script& witness = *ledger.standing(opener->name).witness;
    const auto is_foreign = [&](const auto& ref) {
      return owner_in(witness, ref.second) == peer_of(ledger, witness.back().actor);
    };
    if (!names_an_actor && std::ranges::none_of(witness.back().refs, is_foreign)) continue;
    model::Call given{.actor = names_an_actor ? std::nullopt : intrusion.actor};
    for (std::size_t choice = 0; choice < 2; ++choice) {
      for (const model::Param& param : opener->params) {
        if (choice > 0 && !param.choices.empty())
          given.params.emplace_back(param.name, param.choices.back());
      }
      const auto opened = lead_up_to(ledger, *opener, without_last(as_stranger), given);
      const Script script = followed_by(*opened, intrusion);
      if (ledger.run(script, {.fresh_actors = true}).accepted(script)) return true;
    }
  }
  Random random(1);
  const WalkPlan plan{without_last(as_stranger), neighbours, &action, intrusion, 6};
  for (int count = 0; count < walks; ++count) {
    const Run run = walk(ledger, plan, random);
    if (run.calls.size() >= as_stranger.size() && run.calls.back().action == action.name &&
        run.calls.back().ok) {
      return true;
    }
  }
  return false;
}

// The action by one actor on an entity of another's, with everything else in order.
std::optional<Script> intrusion_on(Ledger& ledger, const DraftAction& action, const Script& witness,
                                   const std::string& requirement) {
  const model::Call& call = witness.back();
  const auto is_own = [&](const auto& ref) { return owner_in(witness, ref.second) == call.actor; };
  if (std::ranges::count_if(call.refs, is_own) == 1) {
    const Script swapped = with_actors_swapped({call}, *call.actor, *peer_of(ledger, call.actor));
    return followed_by(without_last(witness), swapped.front());
  }
  if (ledger.standing(action.name).needs_state) return std::nullopt;
  return lead_up_to(ledger, action, {}, {.actor = call.actor, .params = call.params},
                    {.foreign = requirement});
}

void learn_owners(Ledger& ledger, DraftAction& action, const Script& witness) {
  const model::Call& call = witness.back();
  if (action.roles.size() != 1 || !peer_of(ledger, call.actor)) return;
  std::vector<model::DraftRequirement*> closed;
  for (model::DraftRequirement& requirement : action.requirements) {
    const bool is_own =
        owner_in(witness, *model::lookup(call.refs, requirement.name)) == call.actor;
    if (requirement.owner != Owner::any || !is_own ||
        !is_made_only_by(ledger, requirement.type, action.roles.front())) {
      continue;
    }
    const auto intrusion = intrusion_on(ledger, action, witness, requirement.name);
    if (intrusion && is_shut_out(send_version(ledger, action, *intrusion)) &&
        !is_ever_let_in(ledger, action, *intrusion)) {
      closed.push_back(&requirement);
    }
  }
  for (model::DraftRequirement* requirement : closed) {
    requirement->owner = Owner::self;
  }
}

}  // namespace

void learn_permissions(Ledger& ledger) {
  const std::set<std::string> everywhere = roles_listed_everywhere(ledger);
  for (DraftAction* action : ledger.working_actions()) {
    if (!ledger.rig.has_budget()) return;
    drop_needless_roles(ledger, *action, *ledger.standing(action->name).witness, everywhere);
  }
  for (DraftAction* action : ledger.working_actions()) {
    if (!ledger.rig.has_budget()) return;
    learn_owners(ledger, *action, *ledger.standing(action->name).witness);
  }
}

}  // namespace rook::mapper::trial
