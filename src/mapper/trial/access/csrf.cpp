#include "trial/access/csrf.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/survey/pattern.h"
#include "trial/replies.h"

namespace rook::mapper::trial {
namespace {

using model::DraftRole;
using model::DraftSetup;
using survey::Pattern;

constexpr const char* field = "csrf";
constexpr const char* sent_token = "{{ actor.csrf }}";

bool is_about_csrf(std::string_view text) {
  static const Pattern word("(?i)[cx]srf");
  return word.occurs_in(text);
}

struct Token {
  std::string expression;
  std::string cookie;  // Its name, if the token is one.
};

std::optional<Token> token_in(const Answer& answer, const DraftSetup& step) {
  static const Pattern cookie(R"(^\s*([^=;\s]+)=([^;]+))");
  static const Pattern in_page(
      R"re(name="([\w-]*(?:csrf|authenticity)[\w-]*)"[^<>]* (value|content)=")re");
  if (const auto place = locate_csrf_token(answer, is_about_csrf(step.request.target))) {
    return Token{*place};
  }
  for (const auto& [name, value] : answer.response.headers) {
    const auto set = lower_ascii(name) == "set-cookie" ? cookie.find(value) : std::nullopt;
    // `_csrf` holds the secret that tokens are made from.
    if (!set || !is_about_csrf((*set)[1]) || (*set)[1] == "_csrf") continue;
    if ((*set)[1].find("refresh") != std::string::npos) continue;
    const bool is_padded = (*set)[2].ends_with("%3D");
    return Token{
        model::member_expression("cookies", (*set)[1]) + (is_padded ? ".replace('%3D', '=')" : ""),
        (*set)[1]};
  }
  const auto element = in_page.find(answer.response.body);
  if (!element) return std::nullopt;
  return Token{fmt::format(R"re(extract(response.text, 'name="{}"[^<>]* {}="([^"]+)"'))re",
                           (*element)[1], (*element)[2])};
}

// The one that the repo names, or else that of the framework whose cookie it is.
std::string header_for(const Token& token, const Bench& bench) {
  static const Pattern named(R"((?i)\b(x-[cx]srf-?(?:token)?)\b)");
  for (const SourceFile& file : bench.survey.sources) {
    if (std::string name = named.extract(file.text); !name.empty()) return name;
  }
  if (token.cookie == "csrftoken") return "X-CSRFToken";
  return token.cookie == "XSRF-TOKEN" ? "X-XSRF-TOKEN" : "X-CSRF-Token";
}

// A route that is named for it; else the forms that the set-up posts to.
std::vector<std::string> pages_to_try(const Ledger& ledger, const DraftRole& role) {
  std::vector<std::string> pages;
  const auto consider = [&](const std::string& method, const std::string& path) {
    const bool is_plain = method == "GET" && path.find('{') == std::string::npos;
    if (is_plain && is_about_csrf(path)) pages.push_back(path);
  };
  if (ledger.bench.description != nullptr) {
    for (const openapi::Operation& operation : ledger.bench.description->operations) {
      consider(operation.method, operation.path);
    }
  }
  const std::string& base = ledger.draft.app.base_path;
  for (const survey::Route& route : ledger.bench.survey.routes) {
    if (route.path.starts_with(base)) consider(route.method, route.path.substr(base.size()));
  }
  const auto mentions_it = [](const SourceFile& file) { return is_about_csrf(file.text); };
  if (std::ranges::none_of(ledger.bench.survey.sources, mentions_it)) return pages;
  for (const DraftSetup& step : role.setup) {
    if (!step.request.form.empty()) pages.push_back(step.request.target);
  }
  return pages;
}

// Adds the page to the set-up if it gives a token at that point.
std::optional<Token> try_page(Ledger& ledger, DraftRole& role, const std::string& page) {
  DraftRole longer = role;
  longer.setup.push_back({{.method = "GET", .target = page}});
  const Run run = ledger.rig.set_up({.base_path = ledger.draft.app.base_path}, longer);
  auto token = run.stop ? std::nullopt : token_in(run.last, longer.setup.back());
  if (!token) return std::nullopt;
  longer.setup.back().capture.emplace_back(field, token->expression);
  role = std::move(longer);
  return token;
}

}  // namespace

bool fetches_csrf_token(const DraftSetup& step) {
  return step.request.method == "GET" && model::lookup(step.capture, field) != nullptr;
}

DraftRole without_csrf(DraftRole role) {
  const auto carries_it = [](const auto& header) { return header.second == sent_token; };
  std::erase_if(role.setup, fetches_csrf_token);
  std::erase_if(role.headers, carries_it);
  for (DraftSetup& step : role.setup) {
    std::erase_if(step.request.headers, carries_it);
    std::erase_if(step.capture, [](const auto& capture) { return capture.first == field; });
  }
  return role;
}

void fetch_csrf_token_first(Ledger& ledger, DraftRole& role) {
  for (const std::string& page : pages_to_try(ledger, role)) {
    DraftRole stranger{.name = role.name};
    const auto token = try_page(ledger, stranger, page);
    if (!token) continue;
    for (DraftSetup& step : role.setup) {
      step.request.headers.emplace_back(header_for(*token, ledger.bench), sent_token);
    }
    role.setup.insert(role.setup.begin(), stranger.setup.front());
    return;
  }
}

void send_csrf_token(Ledger& ledger, DraftRole& role, const std::vector<Answer>& answers) {
  std::optional<Token> token;
  bool is_fresh = false;
  for (std::size_t index = 0; index < answers.size(); ++index) {
    DraftSetup& step = role.setup[index];
    const auto given = token_in(answers[index], step);
    is_fresh = given.has_value();
    if (!given) continue;
    token = given;
    if (!fetches_csrf_token(step)) step.capture.emplace_back(field, given->expression);
  }
  // Signing in often starts a new session, with a token of its own.
  for (const std::string& page : pages_to_try(ledger, role)) {
    if (is_fresh) break;
    const auto fetched = try_page(ledger, role, page);
    is_fresh = fetched.has_value();
    if (fetched) token = fetched;
  }
  if (token) role.headers.emplace_back(header_for(*token, ledger.bench), sent_token);
}

}  // namespace rook::mapper::trial
