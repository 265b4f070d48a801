#include "mechanic/environment.h"

#include "mechanic/storage.h"
#include "reading/words.h"

namespace rook::survey {
namespace {

// Long enough for the libraries that check a key's length.
constexpr const char* signing_key = "development-only-0123456789abcdef0123456789abcdef";

bool is_signing_key(const std::string& name) {
  static const Pattern key(
      R"((^|(^|_)(JWT|SESSION|COOKIE|TOKEN|AUTH|APP|ACCESS|REFRESH|DJANGO|FLASK)_)(SECRET|SECRET_KEY|SIGNING_KEY)$|^JWT_KEY$)");
  return key.occurs_in(name) && !name.starts_with("AWS");
}

bool is_address(const std::string& name, const std::string& example) {
  static const Pattern address(R"((^|_)(URL|URI|DSN|ENDPOINT|ORIGINS?)$)");
  return address.occurs_in(name) || contains(example, "://");
}

bool is_credential(const std::string& name) {
  static const Pattern credential(R"((^|_)(SECRET|KEY|TOKEN|SALT)$)");
  return credential.occurs_in(name);
}

bool is_host(const std::string& name) {
  static const Pattern host(R"((^|_)(HOSTS?|HOSTNAME|SERVER)$)");
  return host.occurs_in(name);
}

std::string plain_value_for(const std::string& name, const std::string& example) {
  static const std::vector<std::pair<Pattern, const char*>> by_name{
      {Pattern("ALGORITHM$"), "HS256"},
      {Pattern("(ROUNDS|WORKERS)$"), "4"},
      {Pattern("(MINUTES|SECONDS|HOURS|DAYS|TTL|TIMEOUT|LIMIT|SIZE|COUNT)$|(^|_)MAX_"), "3600"},
      {Pattern("(DEBUG|ENABLED|TLS|SSL)$"), "false"},
      {Pattern("(EMAIL|_FROM)$"), "admin@example.com"}};
  if (is_host(name)) return "127.0.0.1";
  if (is_credential(name)) return signing_key;
  if (!example.empty()) return example;
  for (const auto& [pattern, value] : by_name) {
    if (pattern.occurs_in(name)) return value;
  }
  return "development";
}

// An example's value for these could switch on a service that the app does well without.
bool is_harmless(const Setting& setting) {
  return !setting.example.empty() && !is_address(setting.name, setting.example) &&
         !is_credential(setting.name) && !is_host(setting.name) &&
         !contains(setting.name, "PORT") && !contains(setting.name, "ADDR") &&
         !names_database(setting.name);
}

// Spring fails on one, but its stack trace pushes the name out of the log's end.
bool is_bare_placeholder(const Project& project, const Setting& setting) {
  return project.app().language == Language::java &&
         project.mentions(Pattern(R"(\$\{)" + setting.name + R"(\})"));
}

}  // namespace

void supply_quiet_settings(const Project& project, Plan& plan) {
  for (const auto& setting : project.settings()) {
    if (!setting.is_read || plan.sets(setting.name)) continue;
    const bool is_needed =
        !setting.fallback && (is_signing_key(setting.name) || is_harmless(setting));
    if (is_needed || setting.name.ends_with("ALLOWED_HOSTS")) {
      plan.env.emplace_back(setting.name, plain_value_for(setting.name, setting.example));
    } else if (is_bare_placeholder(project, setting)) {
      supply_setting(project, plan, setting.name);
    }
  }
}

bool supply_setting(const Project& project, Plan& plan, const std::string& name) {
  const auto* known = project.find_setting(name);
  const Setting setting = known == nullptr ? Setting{name} : *known;
  if (const auto place = own_place_for(project, setting)) {
    plan.variables.emplace_back(name, *place);
  } else if (names_database(name)) {
    return false;
  } else if (is_address(name, setting.example)) {
    plan.variables.emplace_back(name, "http://127.0.0.1:$PORT");
  } else if (name.ends_with("_PORT")) {
    plan.variables.emplace_back(name, "$PORT2");
  } else {
    plan.env.emplace_back(name, plain_value_for(name, setting.example));
  }
  return true;
}

}  // namespace rook::survey
