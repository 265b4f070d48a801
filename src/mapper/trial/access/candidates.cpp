#include "trial/access/candidates.h"

#include <fmt/format.h>

#include <algorithm>

#include "description/entrances.h"
#include "description/texts.h"
#include "description/values.h"
#include "rook/engine/context.h"
#include "rook/support/secret_names.h"
#include "rook/support/text.h"
#include "rook/survey/pattern.h"
#include "trial/access/csrf.h"
#include "trial/access/set_up.h"
#include "trial/access/variables.h"
#include "trial/clues.h"
#include "trial/replies.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using model::DraftRequest;
using model::DraftRole;
using survey::Pattern;

constexpr Vocabulary login_words = "login signin session token auth authenticate";
constexpr Vocabulary sign_up_words = "signup register registration";
constexpr Vocabulary account_words = "user username email login name identifier";
constexpr Vocabulary role_words = "role usertype accounttype type kind";
constexpr Vocabulary privileged_words =
    "admin administrator manager staff moderator owner operator seller vendor teacher librarian "
    "organiser organizer agent editor approver reviewer";

bool may_sign_in(const DraftAction& action) {
  return action.request.method == "POST" && action.requirements.empty();
}

bool has_password(const DraftRequest& request) {
  return std::ranges::any_of(fields_of(request),
                             [](const Field& field) { return is_password(field.name()); });
}

// "admin" for "Only the admin may do this".
std::string role_named_in(const std::string& text) {
  for (const std::string& word : stems_of(text)) {
    if (is_among(word, privileged_words)) return word;
  }
  return "";
}

std::optional<DraftRole> with_existing_account(DraftRequest login, const Answer& denial) {
  if (!has_password(login)) return std::nullopt;
  bool has_account = false;
  for (const Field& field : fields_of(login)) {
    if (is_password(field.name())) {
      set_value(login, field, "{{ env.ADMIN_PASSWORD }}");
    } else if (mentions(field.name(), account_words) && !std::exchange(has_account, true)) {
      set_value(login, field, "{{ env.ADMIN_USER }}");
    }
  }
  const std::string named = role_named_in(denial.words());
  return DraftRole{.name = named.empty() ? "admin" : named, .shared = true, .setup = {{login}}};
}

// The sign-up's field that chooses a role, even if the draft does not send it, with its values.
std::optional<std::pair<Field, std::vector<Value>>> find_role_field(Ledger& ledger,
                                                                    const DraftRequest& sign_up) {
  const openapi::Description* description = ledger.bench.description;
  const auto* operation = description ? description->find(sign_up.method, sign_up.target) : nullptr;
  if (operation != nullptr && operation->body && operation->body->schema != nullptr) {
    for (const openapi::Property& property : concrete(*operation->body->schema).properties) {
      if (!mentions(property.name, role_words)) continue;
      return {{{.path = {property.name}}, concrete(*property.schema).choices}};
    }
  }
  for (const Field& field : fields_of(sign_up)) {
    if (mentions(field.name(), role_words)) return {{field, {}}};
  }
  return std::nullopt;
}

// An app that refuses a value often lists those that it takes.
std::vector<Value> ask_for_choices(Ledger& ledger, DraftRole role, const Field& field) {
  role.setup.resize(1);
  role.headers.clear();
  set_value(role.setup.front().request, field, "unknown");
  const Run run = ledger.rig.set_up({.base_path = ledger.draft.app.base_path}, role);
  for (const Complaint& complaint : read_complaints(run.last, {field.path})) {
    if (complaint.kind == Complaint::Kind::choices) return complaint.choices;
  }
  return {};
}

}  // namespace

std::vector<DraftRole> roles_from_sign_ups(Ledger& ledger, bool only_by_name) {
  constexpr std::size_t most_roles = 8;
  std::vector<DraftRole> roles;
  for (const DraftAction& action : ledger.draft.actions) {
    const Standing& standing = ledger.standing(action.name);
    const Words words = stems_of(action.request.target);
    const bool is_login = has_any(words, login_words);
    if (!may_sign_in(action) || words.empty() || roles.size() >= most_roles) continue;
    const bool is_named = is_among(words.back(), person_words) || has_any(words, sign_up_words);
    const bool is_closed = standing.refusal && standing.refusal->denies_access();
    if (is_closed || (!is_named && (only_by_name || (standing.is_excused && !is_login)))) continue;
    DraftRole role{.name = is_plural(action.request.target) && !is_login ? words.back() : "user",
                   .count = 2,
                   .setup = {{as_set_up(action)}}};
    for (const DraftAction& login : ledger.draft.actions) {
      if (is_login || !has_password(action.request)) break;
      if (!may_sign_in(login) || !mentions(login.request.target, login_words)) continue;
      roles.emplace_back(role).setup.push_back({as_set_up(login)});
    }
    roles.push_back(role);
  }
  return roles;
}

std::vector<DraftRole> roles_by_sign_up_field(Ledger& ledger, const Answer& denial) {
  const auto signs_up = [](const DraftRole& role) {
    return !role.setup.empty() && !uses_variables(role);
  };
  const auto found = std::ranges::find_if(ledger.draft.roles, signs_up);
  if (found == ledger.draft.roles.end()) return {};
  const DraftRole ordinary = without_csrf(*found);
  auto chosen = find_role_field(ledger, ordinary.setup.front().request);
  if (!chosen) return {};
  auto& [field, values] = *chosen;
  if (values.empty()) values = ask_for_choices(ledger, ordinary, field);
  if (values.empty()) {
    const auto words = words_compared_with(ledger.bench.survey.sources, field.name());
    values.assign(words.begin(), words.end());
    if (const auto named = role_named_in(denial.words()); !named.empty())
      values.emplace_back(named);
  }
  std::vector<DraftRole> roles;
  for (const Value& value : values) {
    const auto has_it = [&, &field = field](const DraftRole& role) {
      return !role.setup.empty() &&
             value_of(without_csrf(role).setup.front().request, field) == value;
    };
    if (!value.is_text() || std::ranges::any_of(ledger.draft.roles, has_it)) continue;
    DraftRole& role = roles.emplace_back(ordinary);
    role.name = value.as_text();
    role.comment.clear();
    set_value(role.setup.front().request, field, literal_value(value));
  }
  return roles;
}

std::vector<DraftRole> privileged_roles(Ledger& ledger, const Answer& denial) {
  std::vector<DraftRole> roles;
  for (const DraftRole& established : ledger.draft.roles) {
    const DraftRole ordinary = without_csrf(established);
    if (ordinary.shared || ordinary.setup.empty()) continue;
    const model::DraftSetup& last = ordinary.setup.back();
    if (ordinary.setup.size() == 1 && !mentions(last.request.target, login_words)) continue;
    auto role = with_existing_account(last.request, denial);
    if (!role) continue;
    role->headers = ordinary.headers;
    roles.push_back(*role);
    break;
  }
  for (const DraftAction& action : ledger.draft.actions) {
    if (!may_sign_in(action) || !mentions(action.request.target, login_words)) continue;
    if (auto role = with_existing_account(as_set_up(action), denial)) roles.push_back(*role);
  }
  const std::string key = "{{ env.ADMIN_KEY }}";
  for (const std::string& header : credential_headers(ledger.bench.survey)) {
    roles.push_back({.name = "admin", .shared = true, .headers = {{header, key}}});
  }
  roles.push_back(
      {.name = "admin", .shared = true, .headers = {{"Authorization", "Bearer " + key}}});
  return roles;
}

std::vector<model::Named<std::string>> other_headers(Ledger& ledger, const DraftRole& role,
                                                     const Answer& denial) {
  static const Pattern named_header(R"((?i)\b(x-[a-z-]+[a-z])\b)");
  static const Pattern scheme(R"(^([A-Za-z][\w-]*))");
  std::string token;
  for (const model::DraftSetup& step : role.setup) {
    for (const auto& field : step.capture) {
      const bool is_token = sounds_secret(field.first) && !mentions(field.first, "refresh");
      if (is_token) token = template_of("actor." + field.first);
    }
  }
  std::vector<std::string> names = named_header.all(denial.words());
  std::ranges::copy(credential_headers(ledger.bench.survey), std::back_inserter(names));
  std::vector<model::Named<std::string>> ways;
  if (token.empty()) {
    // A small app may take its users' word for who they are.
    if (!captures(role, "id")) return ways;
    token = "{{ actor.id }}";
    names.emplace_back("X-User-Id");
  }
  std::vector<std::string> schemes = scheme.all(denial.header("www-authenticate"));
  schemes.insert(schemes.end(), {"Bearer", "Token", "JWT"});
  names.insert(names.end(), {"Authorization", "X-Api-Key", "X-Auth-Token", "X-Access-Token"});
  for (const std::string& prefix : schemes) {
    ways.push_back({{"Authorization", fmt::format("{} {}", prefix, token)}});
  }
  for (const std::string& name : names) {
    ways.push_back({{name, token}});
  }
  std::erase(ways, role.headers);
  return ways;
}

}  // namespace rook::mapper::trial
