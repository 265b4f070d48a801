#include "mechanic/probes.h"

#include <algorithm>

#include "reading/words.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

constexpr std::size_t max_routes_asked = 8;

bool is_success(int status) {
  return status >= 200 && status < 300;
}

bool seems_to_write(const Survey& survey, const Route& route) {
  static const Pattern writes(
      R"(\+= ?1\b|\+\+|\b(INSERT|UPDATE|DELETE)\b|\.(save|commit|push|append|incr|clear)\w*\()");
  const auto* file = survey.find_file(route.file);
  if (file == nullptr) return false;
  const std::string_view text = file->text;
  std::size_t begin = 0;
  for (int line = 1; line <= route.last_line && begin < text.size(); ++line) {
    const auto end = std::min(text.find('\n', begin), text.size());
    if (line >= route.first_line && writes.occurs_in(text.substr(begin, end - begin))) return true;
    begin = end + 1;
  }
  return false;
}

bool is_plain_reading(const Survey& survey, const Route& route) {
  static const Pattern plain(R"(^[\w/.-]+$)");
  return route.method == "GET" && plain.occurs_in(route.path) && !seems_to_write(survey, route);
}

// What a framework makes from the code is never out of date. A file, though, can refer to others.
bool prefers_served_description(const Survey& survey) {
  return survey.description_files.empty() || survey.framework == "FastAPI";
}

}  // namespace

std::string likely_ready_path(const Survey& survey) {
  static const Pattern health(
      R"(^(/api)?(/v\d)?/_?(health\w*|health-check|ping|ready\w*|live\w*|up)/?$)");
  bool root_writes = false;
  for (const auto& route : survey.routes) {
    if (health.occurs_in(route.path) && is_plain_reading(survey, route)) return route.path;
    if (route.method == "GET" && route.path == "/") root_writes = seems_to_write(survey, route);
  }
  return root_writes ? idle_path : "/";
}

std::string likely_description(const Survey& survey) {
  if (prefers_served_description(survey) && !survey.served_descriptions.empty()) {
    return survey.served_descriptions.front();
  }
  return survey.description_files.empty() ? "" : survey.description_files.front();
}

std::string find_ready_path(const std::string& proven, const Garage& garage) {
  const bool is_default = proven == "/" || proven == idle_path;
  if (!is_default && is_success(garage.status_of(proven))) return proven;
  for (const char* path : {"/health", "/healthz", "/actuator/health"}) {
    if (is_success(garage.status_of(path))) return path;
  }
  return proven;
}

std::string find_description(const Survey& survey, const Garage& garage) {
  if (prefers_served_description(survey)) {
    for (const auto& path : survey.served_descriptions) {
      if (is_success(garage.status_of(path))) return path;
    }
  }
  return survey.description_files.empty() ? "" : survey.description_files.front();
}

bool has_surveyed_routes(const Survey& survey, const Garage& garage) {
  std::size_t asked = 0;
  for (const auto& route : survey.routes) {
    if (route.path == "/" || !is_plain_reading(survey, route)) continue;
    if (const int status = garage.status_of(route.path); status != 404 && status != 0) return true;
    if (++asked == max_routes_asked) break;
  }
  return asked == 0;
}

}  // namespace rook::survey
