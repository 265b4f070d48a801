#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"
#include "trial/access/variables.h"
#include "trial/budget.h"
#include "trial/stages.h"
#include "trial/verdicts.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using Kind = OperationUse::Kind;
using Reasons = std::map<std::string, std::string>;

void drop_idle_roles(model::Draft& draft) {
  std::erase_if(draft.roles, [&](const model::DraftRole& role) {
    const auto involves_it = [&](const DraftAction& action) {
      return std::ranges::count(action.roles, role.name) > 0 ||
             std::ranges::count(action.requirements, role.name, &model::DraftRequirement::type) > 0;
    };
    return role.shared && std::ranges::none_of(draft.actions, involves_it) &&
           std::ranges::count(draft.readers, role.name, &model::DraftReader::role) == 0;
  });
}

// Empty if one of its actions is no longer sent.
model::Sequence as_steps(const model::Draft& draft, const Script& witness) {
  model::Sequence steps;
  for (model::Call call : witness) {
    const auto sent = std::ranges::find(draft.actions, call.action, &DraftAction::name);
    if (sent == draft.actions.end() || sent->weight == 0) return {};
    std::erase_if(call.params, [&](const auto& given) {
      const auto param = std::ranges::find(sent->params, given.first, &model::Param::name);
      return param == sent->params.end() || !param->in_range(given.second);
    });
    steps.push_back({.calls = {{call.action, call.actor, call.params, call.refs, call.captures}}});
  }
  return steps;
}

// A search runs its scenarios first, so an action that is hard to reach is accepted at least once.
void add_scenarios(Ledger& ledger, model::Draft& draft) {
  std::vector<Script> witnesses;
  for (const DraftAction& action : draft.actions) {
    const Standing& standing = ledger.standing(action.name);
    if (standing.needs_state) witnesses.push_back(*standing.witness);
  }
  std::ranges::stable_sort(witnesses, std::greater(), &Script::size);
  std::set<std::string> reached;
  for (const Script& witness : witnesses) {
    const model::Sequence steps = as_steps(draft, witness);
    if (steps.empty() || reached.contains(witness.back().action)) continue;
    draft.scenarios.push_back({"reach " + witness.back().action, steps});
    for (const model::Call& call : witness) {
      reached.insert(call.action);
    }
  }
}

// The role whose set-up sends the operation, or null.
const model::DraftRole* role_sending(const model::Draft& draft, const OperationUse& use) {
  const auto is_it = [&](const model::DraftSetup& step) {
    return step.request.method == use.method && squeezed(step.request.target) == squeezed(use.path);
  };
  const auto role = std::ranges::find_if(
      draft.roles, [&](const auto& each) { return std::ranges::any_of(each.setup, is_it); });
  return role != draft.roles.end() ? &*role : nullptr;
}

const model::DraftReader* own_page_at(const model::Draft& draft, const OperationUse& use) {
  const auto reader = std::ranges::find_if(draft.readers, [&](const model::DraftReader& each) {
    return each.request.method == use.method && each.request.target == use.path;
  });
  return reader != draft.readers.end() ? &*reader : nullptr;
}

void report_uses(const Ledger& ledger, Mapping& mapping, const Reasons& idle,
                 const Reasons& removed) {
  const auto leave_out = [](OperationUse& use, const std::string& reason) {
    use = {use.method, use.path, Kind::left_out, "", reason};
  };
  const auto lacks = [](const auto& items, const std::string& name) {
    return std::ranges::none_of(items, [&](const auto& item) { return item.name == name; });
  };
  for (OperationUse& use : mapping.operations) {
    const bool is_unsent =
        use.kind == Kind::set_up || !use.reason.empty() || idle.contains(use.name);
    if (const auto* role = is_unsent ? role_sending(mapping.draft, use) : nullptr) {
      use = {use.method, use.path, Kind::set_up, role->name};
      continue;
    }
    if (const auto* reader = use.kind == Kind::action ? own_page_at(mapping.draft, use) : nullptr) {
      use = {use.method, use.path, Kind::reader, reader->name};
    }
    if (use.kind == Kind::action && idle.contains(use.name)) use.reason = idle.at(use.name);
    if (use.kind == Kind::action && removed.contains(use.name)) {
      leave_out(use, idle.contains(use.name) ? idle.at(use.name) : removed.at(use.name));
    } else if (use.kind == Kind::reader && lacks(mapping.draft.readers, use.name)) {
      const auto fault = ledger.reader_faults.find(use.name);
      leave_out(use, fault != ledger.reader_faults.end()
                         ? fault->second
                         : fmt::format("there was no {} to read", use.name));
    } else if (use.kind == Kind::set_up) {
      const auto fault = ledger.role_faults.find(use.name);
      leave_out(use, fault != ledger.role_faults.end() ? fault->second : "no action needs it");
    }
  }
}

void add_notes(Ledger& ledger, const Recruiter& recruiter, const Mapping& mapping) {
  for (const auto& [type, fault] : ledger.reader_faults) {
    ledger.note(fmt::format("No rule can look at a {}, since {}", type, fault));
  }
  for (const model::DraftRole& role : mapping.draft.roles) {
    if (!unset_variables(role).empty())
      ledger.note(fmt::format("The role '{}': {}", role.name, role.comment));
  }
  const auto is_denied = [&](const DraftAction& action) {
    const Standing& standing = ledger.standing(action.name);
    return !standing.witness && standing.refusal && standing.refusal->denies_access();
  };
  if (const auto denied = std::ranges::count_if(ledger.draft.actions, is_denied)) {
    for (const auto& [role, fault] : ledger.role_faults) {
      ledger.note(fmt::format("The role '{}' is left out: {}", role, fault));
    }
    ledger.note(fmt::format("No role was allowed {}. {}",
                            counted(static_cast<std::size_t>(denied), "action"),
                            recruiter.advice()));
  }
  if (ledger.working_actions().empty()) {
    ledger.note(
        "The app accepted no action, so there is nothing to find rules in. Correct the "
        "requests in the model, remove their `weight: 0`, and run rook again.");
  }
  if (ledger.rig.loss()) {
    ledger.note("The trial ended early: " + ledger.describe_trouble(*ledger.rig.loss()));
  } else if (!ledger.rig.has_budget(budget::for_states)) {
    ledger.note(
        "The trial ran short of time or requests, so an action with `weight: 0` may work all the "
        "same.");
  }
}

}  // namespace

Mapping conclude(Ledger& ledger, const Recruiter& recruiter, Mapping mapping) {
  const Reasons idle = judge_actions(ledger);
  model::Draft& draft = mapping.draft;
  draft = ledger.draft;
  draft.readers = ledger.working_readers();
  for (DraftAction& action : draft.actions) {
    if (!idle.contains(action.name)) continue;
    action.weight = 0;
    action.comment = "Not sent, because " + idle.at(action.name);
  }
  // They may name what is about to go, and `app` is not the trial's to judge.
  const model::DraftApp app = std::exchange(draft.app, {.base_path = draft.app.base_path});
  draft.scenarios.clear();
  drop_idle_roles(draft);
  const Reasons removed = make_loadable(draft);
  if (draft.actions.empty()) {
    throw Error("none of the app's operations could be sent",
                removed.empty() ? "" : "For example: " + removed.begin()->second);
  }
  draft.app = app;
  add_scenarios(ledger, draft);

  report_uses(ledger, mapping, idle, removed);
  // Which variables are needed is now known, and no longer a guess.
  std::erase_if(mapping.notes, [](const std::string& note) {
    return note.find("ROOK_ENV_") != std::string::npos;
  });
  add_notes(ledger, recruiter, mapping);
  std::ranges::copy(ledger.notes, std::back_inserter(mapping.notes));
  return mapping;
}

}  // namespace rook::mapper::trial
