#include <algorithm>

#include "apps/apps.h"
#include "reading/code.h"
#include "reading/words.h"

namespace rook::survey {
namespace {

constexpr int django_rank = 40;
constexpr int object_rank = 30;
constexpr int factory_rank = 20;
constexpr int serving_script_rank = 10;

// With no list of packages to mark it, only its name shows that a folder is a project.
std::string project_of(const Survey& survey, const std::string& file) {
  const auto marked = find_project(survey, file,
                                   {"pyproject.toml", "requirements.txt", "requirements/base.txt",
                                    "Pipfile", "setup.py", "setup.cfg"});
  if (marked) return *marked;
  if (base_name(file) == "manage.py") return folder_of(file);
  const auto top = file.substr(0, file.find('/'));
  const bool is_package =
      survey.has_file(top + "/__init__.py") || contains(text_of(survey, file), "from " + top);
  return is_one_of(top, {"backend", "server"}) && !is_package ? top : "";
}

App app_in(const Survey& survey, const std::string& file, std::string framework, std::string object,
           int rank) {
  return {project_of(survey, file), Language::python,         std::move(framework), file,
          std::move(object),        rank + rank_of_name(file)};
}

// `app = FastAPI()` at the top level, or a function that makes one.
void add_framework_apps(const Survey& survey, const SourceFile& file, std::vector<App>& apps) {
  static const Pattern construction(R"((?m)^([ \t]*)(?:return |(\w+)(?:: ?[\w.]+)? ?= ?)(?:\w+\.)?)"
                                    R"((FastAPI|Starlette|Litestar|Quart|Flask|APIFlask)\()");
  static const Pattern function(R"((?m)^def (\w+))");
  if (!construction.occurs_in(file.text)) return;
  const Code code(file);
  for (const auto& match : construction.find_all(code.shape())) {
    const auto framework = match[3] == "APIFlask" ? "Flask" : match[3];
    const auto functions = function.find_all(code.shape({0, match.begin}));
    if (!functions.empty() && code.block_from(functions.back().begin).holds(match.begin)) {
      apps.push_back(
          app_in(survey, file.name, framework, functions.back()[1] + "()", factory_rank));
    } else if (!contains(code.shape(), ", " + match[2] + ")")) {  // Else it is mounted in another.
      apps.push_back(app_in(survey, file.name, framework, match[2], object_rank));
    } else {
      apps.push_back(app_in(survey, file.name, framework, match[2], factory_rank));
    }
  }
}

// `app = create_app(Config)` knows better than rook what the factory takes.
void add_factory_calls(const Survey& survey, std::vector<App>& apps) {
  static const Pattern assignment(R"((?m)^(\w+)(?:: ?[\w.]+)? ?= ?(?:\w+\.)*(\w+)\()");
  const auto made = apps;
  for (const auto& file : survey.sources) {
    if (language_of(file.name) != Language::python) continue;
    for (const auto& match : assignment.find_all(file.text)) {
      const auto factory = std::ranges::find(made, match[2] + "()", &App::object);
      if (factory == made.end()) continue;
      apps.push_back(app_in(survey, file.name, factory->framework, match[1], object_rank));
    }
  }
}

std::vector<App> find_scripts(const Survey& survey) {
  static const Pattern server(
      R"((?m)^\s*(import|from) .*\b(http\.server|wsgiref|aiohttp|tornado|bottle|falcon|sanic)"
      R"(|uvicorn|werkzeug|waitress|cherrypy)\b|from http import server|HTTP/1\.[01] )");
  static const Pattern serves(
      R"(serve_forever|run_app\(|start_server\(|\b(run|serve|listen)\(.*(?i:port))");
  static const Pattern runs(R"((?m)^if __name__\b|^[^\s#].*(serve\w*|run\w*|main)\(.*\)\s*$)");
  std::vector<App> apps;
  bool has_server = false;
  bool is_served = false;
  for (const auto& [name, text] : survey.sources) {
    if (language_of(name) != Language::python) continue;
    has_server = has_server || server.occurs_in(text);
    is_served = is_served || serves.occurs_in(text);
    if (!runs.occurs_in(text)) continue;
    const bool has_routes = std::ranges::count(survey.routes, name, &Route::file) > 0;
    const bool is_server = has_routes || serves.occurs_in(text);
    if (!is_server && rank_of_name(name) == 0) continue;
    apps.push_back(app_in(survey, name, "", "", is_server ? serving_script_rank : 0));
  }
  return has_server && is_served ? apps : std::vector<App>{};
}

}  // namespace

std::vector<App> find_python_apps(const Survey& survey) {
  std::vector<App> apps;
  for (const auto& file : survey.sources) {
    if (language_of(file.name) != Language::python) continue;
    if (base_name(file.name) == "manage.py" && contains(file.text, "django")) {
      apps.push_back(app_in(survey, file.name, "Django", "", django_rank));
    }
    add_framework_apps(survey, file, apps);
  }
  if (!apps.empty()) add_factory_calls(survey, apps);
  const auto is_central = [](const App& app) { return !is_peripheral(app.entry_point); };
  if (std::ranges::none_of(apps, is_central)) {
    std::ranges::move(find_scripts(survey), std::back_inserter(apps));
  }
  return apps;
}

}  // namespace rook::survey
