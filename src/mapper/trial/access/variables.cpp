#include "trial/access/variables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "description/words.h"
#include "rook/support/process.h"
#include "rook/survey/pattern.h"
#include "trial/repair/fields.h"

namespace rook::mapper::trial {
namespace {

using model::DraftRole;
using survey::Pattern;

// An app may lock an account, or a client, after a number of wrong passwords.
constexpr std::size_t most_tries = 12;
constexpr std::size_t most_of_each = 8;

void change_role(DraftRole& role, const std::function<std::string(const std::string&)>& change) {
  for (model::DraftSetup& step : role.setup) {
    change_templates(step.request, change);
  }
  for (auto& header : role.headers) {
    header.second = change(header.second);
  }
}

std::string text_of(DraftRole role) {
  std::string all;
  change_role(role, [&](const std::string& text) {
    all += text + '\n';
    return text;
  });
  return all;
}

std::vector<std::string> variables_of(const DraftRole& role) {
  static const Pattern mention(R"(\benv\.(\w+))");
  std::vector<std::string> names;
  for (const std::string& name : mention.all(text_of(role))) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

void set_default(DraftRole& role, const std::string& variable, const std::string& value) {
  const Pattern use(fmt::format(
      R"((?:has\(env\.{0}\) \? env\.{0} : (?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|env\.{0}\b))",
      variable));
  const std::string mark = "\x01";
  const std::string choice =
      fmt::format("has(env.{0}) ? env.{0} : {1}", variable, model::literal_expression(value));
  change_role(role, [&](const std::string& original) {
    std::string text = use.replace_all(original, mark);
    for (auto at = text.find(mark); at != std::string::npos; at = text.find(mark, at + 1)) {
      const bool stands_alone = at >= 3 && text.compare(at - 3, 7, template_of(mark)) == 0;
      text.replace(at, 1, stands_alone ? choice : "(" + choice + ")");
    }
    return text;
  });
}

struct Guess {
  const Credential* account = nullptr;
  const Credential* secret = nullptr;
  int score = 0;
};

std::vector<const Credential*> best_of(const std::vector<Credential>& all, bool is_needed) {
  if (!is_needed) return {nullptr};
  std::vector<const Credential*> best;
  for (std::size_t index = 0; index < std::min(all.size(), most_of_each); ++index) {
    best.push_back(&all[index]);
  }
  return best;
}

int score_of(const Credential* account, const Credential* secret, bool wants_address) {
  constexpr int near_lines = 4;
  int score = secret != nullptr ? secret->score : 0;
  if (account == nullptr) return score;
  score += account->score;
  if (wants_address && account->text.find('@') == std::string::npos) score -= 8;
  if (secret == nullptr) return score;
  if (account->text == secret->text) score -= 6;
  const bool is_near =
      account->file == secret->file && std::abs(account->line - secret->line) <= near_lines;
  return score + (is_near ? 3 : 0);
}

bool wants_address(const DraftRole& role, const std::string& variable) {
  return std::ranges::any_of(role.setup, [&](const model::DraftSetup& step) {
    return std::ranges::any_of(fields_of(step.request), [&](const Field& field) {
      const Value value = *value_of(step.request, field);
      return mentions(field.name(), "email mail") && value.is_text() &&
             value.as_text().find("env." + variable) != std::string::npos;
    });
  });
}

}  // namespace

bool uses_variables(const DraftRole& role) {
  return !variables_of(role).empty();
}

std::vector<std::string> unset_variables(const DraftRole& role) {
  const Environment environment = current_environment();
  std::vector<std::string> names = variables_of(role);
  std::erase_if(names, [&](const auto& name) { return environment.contains("ROOK_ENV_" + name); });
  return names;
}

DraftRole with_made_up_identity(DraftRole role) {
  static const Pattern variable(R"((has\(env\.\w+\) \? )?env\.\w+( : '[^']*')?)");
  change_role(role,
              [](const std::string& text) { return variable.replace_all(text, "unique.actor"); });
  return {.name = "member", .count = 2, .setup = role.setup, .headers = role.headers};
}

std::string name_variables(const DraftRole& role) {
  return fmt::format("ROOK_ENV_{}", fmt::join(variables_of(role), " and ROOK_ENV_"));
}

std::vector<DraftRole> with_credentials(const DraftRole& role, const Credentials& credentials) {
  std::string account;
  std::string secret;
  bool has_defaults = true;
  for (const std::string& name : unset_variables(role)) {
    (mentions(name, "password key token secret") ? secret : account) = name;
    has_defaults = has_defaults && text_of(role).find("has(env." + name + ")") != std::string::npos;
  }
  std::vector<DraftRole> roles;
  if (has_defaults) roles.push_back(role);
  if (account.empty() && secret.empty()) return roles;

  const bool by_address = wants_address(role, account);
  const auto& secrets = mentions(secret, "password") ? credentials.passwords : credentials.keys;
  std::vector<Guess> guesses;
  for (const Credential* name : best_of(credentials.accounts, !account.empty())) {
    for (const Credential* word : best_of(secrets, !secret.empty())) {
      guesses.push_back({name, word, score_of(name, word, by_address)});
    }
  }
  std::ranges::stable_sort(guesses, std::greater(), &Guess::score);
  guesses.resize(std::min(guesses.size(), most_tries));
  for (const Guess& guess : guesses) {
    DraftRole& filled = roles.emplace_back(role);
    if (guess.account != nullptr) set_default(filled, account, guess.account->text);
    if (guess.secret != nullptr) set_default(filled, secret, guess.secret->text);
    const Credential& source = guess.secret != nullptr ? *guess.secret : *guess.account;
    filled.comment = fmt::format("Uses the development credentials in {}. {} can override them.",
                                 source.file, name_variables(role));
  }
  return roles;
}

}  // namespace rook::mapper::trial
