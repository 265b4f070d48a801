#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rook/survey/pattern.h"
#include "rook/value/json.h"
#include "trial/access/set_up.h"
#include "trial/actions.h"
#include "trial/recipes.h"
#include "trial/repair/mend.h"
#include "trial/stages.h"

// An agent may change a request's fields and its sender, but never its method or path: else it
// could get anything accepted by asking for another page.
namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using survey::Pattern;

constexpr std::string_view prompt =
#include "embedded/repair.md.inc"
    ;
constexpr std::string_view schema =
#include "embedded/repair.schema.json.inc"
    ;

constexpr std::size_t most_cases = 12;
constexpr std::size_t longest_request = 1500;

struct Case {
  DraftAction action;
  std::string refusal;
};

std::vector<std::filesystem::path> files_for(const survey::Survey& survey,
                                             const std::vector<Case>& cases) {
  std::vector<std::filesystem::path> files;
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(files, std::filesystem::path(name)) == 0) files.emplace_back(name);
  };
  for (const Case& one : cases) {
    const auto* route = survey.find_route(one.action.request.method, one.action.request.target);
    if (route != nullptr) add(route->file);
  }
  for (const SourceFile& file : survey.sources) {
    add(file.name);
  }
  return files;
}

Value::List ask(Ledger& ledger, const std::vector<Case>& cases) {
  std::string requests;
  for (const Case& one : cases) {
    const std::string text = outline(one.action);
    requests +=
        fmt::format("{}\n    # {}\n\n",
                    ledger.fit_to_show(text.substr(text.find("  ")), longest_request), one.refusal);
  }
  std::vector<std::string> types;
  std::vector<std::string> roles;
  for (const auto& type : ledger.hints().types) {
    types.push_back(type.first);
  }
  std::ranges::transform(ledger.draft.roles, std::back_inserter(roles), &model::DraftRole::name);
  const auto answer = ledger.bench.agent->ask(
      {.role = "mapper",
       .prompt =
           agent::fill_prompt(prompt, {{"requests", requests},
                                       {"types", fmt::format("[{}]", fmt::join(types, ", "))},
                                       {"roles", fmt::format("[{}]", fmt::join(roles, ", "))}}),
       .schema = *try_parse_json(schema),
       .files = files_for(ledger.bench.survey, cases)});
  return answer ? answer->find("repairs")->as_list() : Value::List{};
}

std::optional<DraftAction> apply(Ledger& ledger, const Value& repair, DraftAction action) {
  // Neither the user's secrets nor an address that the app might connect to are the agent's to
  // send.
  static const Pattern reads_variables(R"(\{\{[^}]*\benv\b)");
  static const Pattern address(R"(://[^/"\s]*)");
  const std::string& text = repair.find("fields")->as_text();
  const auto fields = try_parse_json(address.replace_all(text, "://rook.invalid"));
  if (!fields || !fields->is_map() || reads_variables.occurs_in(to_json(*fields))) return {};

  model::DraftRequest& request = action.request;
  request = {.method = request.method,
             .target = request.target,
             .query = request.query,
             .headers = request.headers,
             .ok = request.ok};
  const std::string& encoding = repair.find("encoding")->as_text();
  if (encoding == "json") request.json = *fields;
  if (encoding == "form") request.form = fields->as_map();
  if (encoding == "query") request.query = fields->as_map();
  drop_unused_params(action);

  const Hints hints = ledger.hints();
  for (const Value& type : repair.find("requires")->as_list()) {
    const std::string& name = type.as_text();
    if (model::lookup(hints.types, name) != nullptr &&
        std::ranges::count(action.requirements, name, &model::DraftRequirement::name) == 0) {
      action.requirements.push_back({.name = name, .type = name});
    }
  }
  const std::string& role = repair.find("role")->as_text();
  if (ledger.find_role(role) != nullptr && !ledger.find_role(role)->shared) action.roles = {role};
  return action;
}

bool try_repair(Ledger& ledger, Recruiter& recruiter, const DraftAction& repaired) {
  DraftAction& action = ledger.action(repaired.name);
  Standing& standing = ledger.standing(repaired.name);
  const DraftAction original = std::exchange(action, repaired);
  const Standing earlier = standing;
  standing.gists.clear();
  standing.walked_with.reset();
  const auto script = lead_up_to(ledger, action);
  if (script && !attempt(ledger, recruiter, *script)) seek_states(ledger, recruiter);
  if (standing.works()) return true;
  action = original;
  standing = earlier;
  return false;
}

}  // namespace

bool consult_agent(Ledger& ledger, Recruiter& recruiter) {
  std::vector<Case> cases;
  for (const DraftAction& action : ledger.draft.actions) {
    const Standing& standing = ledger.standing(action.name);
    if (!standing.is_open() || !standing.refusal || standing.refusal->status() == 501) continue;
    cases.push_back({action, "The app answered " + ledger.quote(*standing.refusal)});
  }
  if (ledger.bench.agent == nullptr || cases.empty() || !ledger.rig.has_budget()) return false;
  // Whatever makes an entity comes first, since other actions wait for it.
  std::ranges::stable_partition(cases,
                                [](const Case& one) { return !one.action.captures.empty(); });
  cases.resize(std::min(cases.size(), most_cases));

  bool has_helped = false;
  for (const Value& repair : ask(ledger, cases)) {
    const auto is_named = [&](const Case& one) { return one.action.name == *repair.find("name"); };
    const auto found = std::ranges::find_if(cases, is_named);
    if (found == cases.end() || !ledger.standing(found->action.name).is_open()) continue;
    const auto repaired = apply(ledger, repair, found->action);
    if (repaired && try_repair(ledger, recruiter, *repaired)) has_helped = true;
  }
  return has_helped;
}

bool consult_agent(Ledger& ledger, model::DraftRole& role, const std::string& fault) {
  if (ledger.bench.agent == nullptr) return false;
  std::vector<Case> cases;
  for (const model::DraftSetup& step : role.setup) {
    cases.push_back({{.name = fmt::format("sign_in_{}", cases.size() + 1), .request = step.request},
                     "These sign a new user in, in this order, and " + fault});
  }
  model::DraftRole repaired = role;
  for (const Value& repair : ask(ledger, cases)) {
    for (std::size_t index = 0; index < cases.size(); ++index) {
      if (cases[index].action.name != *repair.find("name")) continue;
      const auto action = apply(ledger, repair, cases[index].action);
      if (action) repaired.setup[index].request = as_set_up(*action);
    }
  }
  if (establish(ledger, repaired)) return false;
  role = std::move(repaired);
  return true;
}

}  // namespace rook::mapper::trial
