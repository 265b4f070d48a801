#include <algorithm>
#include <map>
#include <set>

#include "apps/apps.h"
#include "descriptions.h"
#include "inventory.h"
#include "reading/words.h"
#include "routes/routes.h"
#include "scout_agent.h"

namespace rook::survey {
namespace {

std::string commonest_language(const Survey& survey) {
  std::map<std::string_view, std::size_t> bytes;
  for (const auto& file : survey.sources) {
    bytes[language_name(file.name)] += file.text.size();
  }
  const auto most = std::ranges::max_element(bytes, {}, &decltype(bytes)::value_type::second);
  return most == bytes.end() ? "" : std::string(most->first);
}

// What a front end or an example declares is no route of the app.
void drop_stray_routes(Survey& survey, const App& app) {
  std::erase_if(survey.routes, [&](const Route& route) {
    if (app.language != Language::other && language_of(route.file) != app.language) return true;
    return is_peripheral(route.file) && !is_peripheral(app.entry_point);
  });
}

// Spring's context path and NestJS's global prefix stand before all that the app serves.
void add_global_prefix(Survey& survey, const App& app) {
  static const Pattern context_path(R"((?m)^[^#\n]*context-path ?[=:] ?["']?(/[\w/-]*\w))");
  static const Pattern global_prefix(R"(setGlobalPrefix\(["']/?([\w/-]*\w))");
  std::string prefix;
  for (const auto* extension : {"properties", "yml", "yaml"}) {
    const auto settings = in_folder(app.folder, "src/main/resources/application.") + extension;
    if (prefix.empty()) prefix = context_path.extract(text_of(survey, settings));
  }
  for (auto& path : survey.served_descriptions) {
    path.insert(0, prefix);
  }
  if (const auto match = global_prefix.find(text_of(survey, app.entry_point))) {
    prefix = "/" + (*match)[1];
  }
  for (auto& route : survey.routes) {
    route.path.insert(0, prefix);
  }
}

void put_useful_sources_first(Survey& survey, const App& app) {
  std::set<std::string> with_routes;
  for (const auto& route : survey.routes) {
    with_routes.insert(route.file);
  }
  std::ranges::stable_sort(survey.sources, std::greater{}, [&](const SourceFile& file) {
    const bool is_own = is_within(file.name, app.folder) && language_of(file.name) == app.language;
    return std::tuple(with_routes.contains(file.name), file.name == app.entry_point, is_own);
  });
}

}  // namespace

Survey scout(const std::filesystem::path& repo, agent::Agent* agent) {
  auto survey = take_inventory(repo);
  const Codebase codebase(survey.sources);
  survey.routes = find_routes(codebase);
  const auto apps = distinct_apps(find_apps(survey));
  const App app = apps.empty() ? App{} : apps.front();
  if (apps.size() == 1) drop_stray_routes(survey, app);
  survey.entry_point = app.entry_point;
  survey.framework = app.framework;
  survey.language = language_name(app.entry_point);
  if (survey.language.empty()) survey.language = commonest_language(survey);
  survey.description_files = find_description_files(survey, app.folder);
  survey.served_descriptions = find_served_descriptions(survey, codebase);
  add_global_prefix(survey, app);
  put_useful_sources_first(survey, app);
  if (agent != nullptr) improve_survey(survey, *agent);
  return survey;
}

}  // namespace rook::survey
