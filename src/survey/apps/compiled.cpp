#include <algorithm>
#include <array>

#include "apps/apps.h"
#include "reading/words.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

std::string go_framework(const std::string& go_mod) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> frameworks{
      {{"gin-gonic/gin", "Gin"},
       {"labstack/echo", "Echo"},
       {"go-chi/chi", "chi"},
       {"gorilla/mux", "gorilla/mux"},
       {"gofiber/fiber", "Fiber"}}};
  for (const auto& [module, framework] : frameworks) {
    if (contains(go_mod, module)) return std::string(framework);
  }
  return "net/http";
}

}  // namespace

std::vector<App> find_go_apps(const Survey& survey) {
  static const Pattern main(R"((?m)^func main\(\))");
  static const Pattern serves(
      R"(ListenAndServe|http\.Serve(r\{|\()|\b(gin\.(Default|New)|echo\.New|fiber\.New)\()");
  static const Pattern server_name(R"((?i)(^|/)[^/]*(api|serve|web|http|app)[^/]*$)");
  constexpr int serving_rank = 10;
  std::vector<std::string> serving;
  for (const auto& [name, text] : survey.sources) {
    if (language_of(name) == Language::go && serves.occurs_in(text))
      add_once(serving, folder_of(name));
  }
  std::vector<App> apps;
  for (const auto& [name, text] : survey.sources) {
    if (language_of(name) != Language::go || !main.occurs_in(text)) continue;
    if (contains(text, "//go:build ignore")) continue;
    const auto module = find_project(survey, name, {"go.mod"}).value_or(folder_of(name));
    const auto in_module = [&](const std::string& folder) { return is_within(folder, module); };
    if (std::ranges::none_of(serving, in_module)) continue;
    const int rank = (std::ranges::count(serving, folder_of(name)) > 0 ? serving_rank : 0) +
                     (server_name.occurs_in(folder_of(name)) ? 1 : 0);
    const auto framework = go_framework(text_of(survey, in_folder(module, "go.mod")));
    apps.push_back({module, Language::go, framework, name, "", rank});
  }
  return apps;
}

std::vector<App> find_spring_apps(const Survey& survey) {
  static const Pattern application(R"((?m)^\s*@SpringBootApplication\b)");
  std::vector<App> apps;
  for (const auto& [name, text] : survey.sources) {
    if (language_of(name) != Language::java || !application.occurs_in(text)) continue;
    const auto project =
        find_project(survey, name, {"pom.xml", "build.gradle", "build.gradle.kts"});
    if (project) apps.push_back({*project, Language::java, "Spring Boot", name});
  }
  return apps;
}

}  // namespace rook::survey
