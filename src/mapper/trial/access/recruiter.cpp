#include "trial/access/recruiter.h"

#include <fmt/format.h>

#include <algorithm>

#include "description/words.h"
#include "trial/access/candidates.h"
#include "trial/access/csrf.h"
#include "trial/access/set_up.h"
#include "trial/access/variables.h"
#include "trial/stages.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using model::DraftRole;

constexpr int most_failed_searches = 4;

bool is_let_in(const std::optional<Answer>& answer) {
  return answer && answer->answered() && !answer->denies_access();
}

std::string outline_of(DraftRole role) {
  role.name = "role";
  role.comment.clear();
  return model::write_model({.roles = {role}});
}

bool is_signed_in(Ledger& ledger, const DraftRole& role) {
  if (!without_csrf(role).headers.empty()) return true;
  DraftRole until_login = role;
  if (fetches_csrf_token(role.setup.back())) until_login.setup.pop_back();
  const Run run = ledger.rig.set_up({.base_path = ledger.draft.app.base_path}, until_login);
  return !run.last.header("set-cookie").empty();
}

// An account that the app came with must be left as it was.
bool may_harm_account(const DraftAction& action) {
  const Words words = stems_of(action.request.target);
  const bool deletes = action.request.method == "DELETE" && action.requirements.empty();
  return has_any(words, "password logout signout deactivate") ||
         (deletes && has_any(words, "me account user profile session"));
}

}  // namespace

Recruiter::Recruiter(Ledger& ledger)
    : ledger_(ledger),
      credentials_(find_credentials(ledger.bench.survey, ledger.bench.description)) {}

void Recruiter::withdraw(const std::string& role) {
  for (DraftAction& action : ledger_.draft.actions) {
    if (std::erase(action.roles, role) > 0 && action.roles.empty() &&
        !ledger_.draft.roles.empty()) {
      action.roles = {ledger_.draft.roles.front().name};
    }
  }
}

void Recruiter::establish_role(DraftRole role) {
  if (!role.shared && !role.setup.empty()) role.count = std::max(role.count, 2);
  std::string fault = "the repo shows no credentials for it";
  if (uses_variables(role)) reserve_.push_back(role);
  // Only an action can tell whether a key is the right one.
  if (role.setup.empty() && !unset_variables(role).empty()) {
    ledger_.role_faults[role.name] = "no key was found for it";
    return;
  }
  for (DraftRole& candidate : with_credentials(role, credentials_)) {
    const std::string outline = outline_of(candidate);
    auto refusal = establish(ledger_, candidate);
    if (refusal && !uses_variables(role) && consult_agent(ledger_, candidate, *refusal)) {
      refusal.reset();
    }
    if (!refusal) return ledger_.draft.roles.push_back(std::move(candidate));
    unfit_.insert(outline);
    fault = *refusal;
  }
  ledger_.role_faults[role.name] = fault;
}

// Ownership can be tested only with actors that rook can make as many of as it likes.
void Recruiter::find_ordinary_role() {
  std::vector<DraftRole>& roles = ledger_.draft.roles;
  if (std::ranges::any_of(roles, [](const DraftRole& role) { return !role.shared; })) return;
  // With no sign of access control, a role is looked for only once an action is refused.
  if (roles.empty() && ledger_.role_faults.empty()) return;
  std::vector<DraftRole> candidates =
      roles_from_sign_ups(ledger_, ledger_.bench.description != nullptr);
  for (const DraftRole& login : reserve_) {
    if (!login.setup.empty()) candidates.push_back(with_made_up_identity(login));
  }
  for (DraftRole& role : candidates) {
    role.name = free_name(role);
    if (establish(ledger_, role) || !is_signed_in(ledger_, role)) continue;
    // An action that does need the account gets it back when it is refused.
    for (DraftAction& action : ledger_.draft.actions) {
      if (!roles.empty() && action.roles == std::vector{roles.front().name})
        action.roles = {role.name};
    }
    roles.insert(roles.begin(), role);
    return;
  }
}

void Recruiter::establish_roles() {
  for (DraftRole& role : std::exchange(ledger_.draft.roles, {})) {
    establish_role(std::move(role));
  }
  find_ordinary_role();
  for (const auto& fault : ledger_.role_faults) {
    withdraw(fault.first);
  }
  for (DraftAction& action : ledger_.draft.actions) {
    const auto is_lasting = [&](const auto& role) {
      return uses_variables(*ledger_.find_role(role));
    };
    if (may_harm_account(action) && std::erase_if(action.roles, is_lasting) &&
        action.roles.empty()) {
      ledger_.standing(action.name).obstacle = "it might lock rook out of an account that it needs";
    }
  }
}

bool Recruiter::is_proven(const std::string& role) {
  const auto is_its = [&](const DraftAction& action) {
    const Standing& standing = ledger_.standing(action.name);
    return (standing.witness || (standing.refusal && !standing.refusal->denies_access())) &&
           std::ranges::count(action.roles, role) > 0;
  };
  const auto reads_as_it = [&](const model::DraftReader& reader) { return reader.role == role; };
  return std::ranges::any_of(ledger_.draft.actions, is_its) ||
         std::ranges::any_of(ledger_.working_readers(), reads_as_it);
}

std::optional<Admission> Recruiter::among_roles(const DraftAction& action, const Answer& denial,
                                                const RoleTest& test) {
  std::optional<Admission> best;
  for (const DraftRole& role : ledger_.draft.roles) {
    if (action.roles == std::vector{role.name}) continue;
    if (may_harm_account(action) && uses_variables(role)) continue;
    const auto answer = test(role.name);
    if (!is_let_in(answer)) continue;
    if (answer->accepted) return Admission{role.name, *answer};
    const bool is_found = answer->status() != 404;
    const bool is_better =
        best ? is_found && best->answer.status() == 404 : is_found || denial.denies_access();
    if (is_better) best = {role.name, *answer};
  }
  return best;
}

std::optional<Admission> Recruiter::with_other_headers(const Answer& denial, const RoleTest& test) {
  for (DraftRole& role : ledger_.draft.roles) {
    const bool keeps_its_own = is_proven(role.name);
    if (keeps_its_own && denial.status() == 403) continue;
    const model::Named<std::string> original = role.headers;
    for (const auto& headers : other_headers(ledger_, role, denial)) {
      role.headers = headers;
      for (const auto& header : keeps_its_own ? original : model::Named<std::string>{}) {
        if (header.first != headers.front().first) role.headers.push_back(header);
      }
      const auto answer = test(role.name);
      // From 401 to 403 is progress too: the app now knows who is asking.
      const bool is_known = answer && answer->status() == 403 && denial.status() == 401;
      if (is_let_in(answer) || is_known) return Admission{role.name, *answer};
    }
    role.headers = original;
  }
  return std::nullopt;
}

std::string Recruiter::free_name(const DraftRole& role) {
  const auto is_taken = [&](const std::string& name) {
    const auto captures_it = [&](const DraftAction& action) {
      return std::ranges::count(action.captures, name, &model::DraftCapture::type) > 0;
    };
    const bool may_be_replaced = role.shared && !is_proven(name);
    const bool was_anothers = !role.shared && ledger_.role_faults.contains(name);
    return !model::is_usable_name(name) || was_anothers ||
           (ledger_.find_role(name) && !may_be_replaced) ||
           std::ranges::any_of(ledger_.draft.actions, captures_it);
  };
  std::string name = snake_case(role.name);
  while (is_taken(name)) {
    name.insert(0, role.shared ? "other_" : "signed_in_");
  }
  return name;
}

std::optional<Admission> Recruiter::audition(DraftRole role, const RoleTest& test) {
  const std::string outline = outline_of(role);
  if (unfit_.contains(outline) || !ledger_.rig.has_budget()) return std::nullopt;
  role.name = free_name(role);
  if (establish(ledger_, role)) {
    unfit_.insert(outline);
    return std::nullopt;
  }
  const std::vector<DraftRole> before = ledger_.draft.roles;
  if (DraftRole* namesake = ledger_.find_role(role.name)) {
    *namesake = role;
  } else {
    ledger_.draft.roles.push_back(role);
  }
  ledger_.rig.forget_sessions();
  auto answer = test(role.name);
  if (answer && answer->status() == 401 && !role.setup.empty() && before.empty()) {
    const auto admitted = with_other_headers(*answer, test);
    if (admitted) answer = admitted->answer;
  }
  const bool is_first_to_be_known =
      before.empty() && answer && answer->status() == 403 && !role.setup.empty();
  if (is_let_in(answer) || is_first_to_be_known) {
    ledger_.role_faults.erase(role.name);
    return Admission{role.name, *answer};
  }
  ledger_.draft.roles = before;
  ledger_.rig.forget_sessions();
  return std::nullopt;
}

std::optional<Admission> Recruiter::recruit(const Answer& denial, const RoleTest& test) {
  std::vector<DraftRole> patterns = roles_by_sign_up_field(ledger_, denial);
  const auto signs_up = [](const DraftRole& role) { return !role.shared; };
  if (std::ranges::none_of(ledger_.draft.roles, signs_up) || denial.status() == 401) {
    std::ranges::copy(roles_from_sign_ups(ledger_, false), std::back_inserter(patterns));
  }
  std::ranges::copy(reserve_, std::back_inserter(patterns));
  std::ranges::copy(privileged_roles(ledger_, denial), std::back_inserter(patterns));
  std::set<std::string> seen;
  for (const DraftRole& pattern : patterns) {
    if (wanted_variables_.empty() && uses_variables(pattern)) {
      wanted_variables_ = name_variables(pattern);
    }
    for (const DraftRole& candidate : with_credentials(pattern, credentials_)) {
      if (!seen.insert(outline_of(candidate)).second) continue;
      if (auto admitted = audition(candidate, test)) return admitted;
    }
  }
  return std::nullopt;
}

std::optional<Admission> Recruiter::find_role(const DraftAction& action, const Answer& denial,
                                              const RoleTest& test) {
  auto admitted = among_roles(action, denial, test);
  if (admitted || !denial.denies_access() || failed_searches_ >= most_failed_searches ||
      may_harm_account(action)) {
    return admitted;
  }
  admitted = with_other_headers(denial, test);
  if (!admitted) admitted = recruit(denial, test);
  if (!admitted) ++failed_searches_;
  return admitted;
}

std::string Recruiter::advice() const {
  const std::string variables = reserve_.empty() ? wanted_variables_ : name_variables(reserve_[0]);
  if (variables.empty()) return "";
  return fmt::format("If they need a privileged account, set {}, and map the app again.",
                     variables);
}

}  // namespace rook::mapper::trial
