#include "apps/apps.h"

#include <algorithm>

#include "reading/words.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

// An app in any language, known only by how it is deployed.
std::vector<App> find_deployed_apps(const Survey& survey) {
  static const Pattern web_process(R"((?m)^web:)");
  static const Pattern command(R"((?mi)^\s*(CMD|ENTRYPOINT)\s)");
  static const Pattern port(R"((?mi)^\s*EXPOSE\s|\bPORT\b)");
  std::vector<App> apps;
  for (const auto& [name, text] : survey.manifests) {
    const bool is_procfile = base_name(name) == "Procfile" && web_process.occurs_in(text);
    const bool is_image = is_one_of(base_name(name), {"Dockerfile", "Containerfile"}) &&
                          command.occurs_in(text) && port.occurs_in(text);
    if (is_procfile || is_image) {
      apps.push_back({.folder = folder_of(name), .entry_point = name, .rank = is_procfile ? 1 : 0});
    }
  }
  return apps;
}

bool has_routes(const Survey& survey, const App& app) {
  return std::ranges::any_of(survey.routes, [&](const Route& route) {
    const bool is_page = route.method == "GET" && is_one_of(route.path, {"/", "/*", "/{splat}"});
    return !is_page && is_within(route.file, app.folder) && language_of(route.file) == app.language;
  });
}

// Of several apps, the command of the repo's own Procfile or Dockerfile may name one.
bool is_deployed(const Survey& survey, const App& app) {
  static const Pattern command(R"((?m)^(?:web:|CMD|ENTRYPOINT).*)");
  static const Pattern separator(R"([^\w-]+)");
  const auto as_words = [](const std::string& text) {
    return separator.replace_all(" " + text + " ", " ");
  };
  const auto commands =
      command.find_all(text_of(survey, "Procfile") + "\n" + text_of(survey, "Dockerfile"));
  const auto folder = folder_of(app.entry_point);
  const auto name = as_words(folder.empty() ? without_extension(app.entry_point) : folder);
  return std::ranges::any_of(commands,
                             [&](const Match& line) { return contains(as_words(line[0]), name); });
}

template <typename Test>
void keep_if_any(std::vector<App>& apps, Test is_wanted) {
  if (std::ranges::any_of(apps, is_wanted)) std::erase_if(apps, std::not_fn(is_wanted));
}

}  // namespace

std::optional<std::string> find_project(const Survey& survey, const std::string& file,
                                        std::initializer_list<std::string_view> markers) {
  for (auto folder = folder_of(file);; folder = folder_of(folder)) {
    for (const auto marker : markers) {
      if (survey.has_file(in_folder(folder, marker))) return folder;
    }
    if (folder.empty()) return std::nullopt;
  }
}

int rank_of_name(const std::string& file) {
  const auto stem = without_extension(base_name(file));
  if (is_one_of(stem, {"main", "server", "asgi", "wsgi", "www"})) return 3;
  if (is_one_of(stem, {"app", "index", "application", "__main__"})) return 2;
  return is_one_of(stem, {"api", "run", "serve", "web", "__init__"}) ? 1 : 0;
}

const std::string& text_of(const Survey& survey, const std::string& name) {
  static const std::string nothing;
  const auto* file = survey.find_file(name);
  return file == nullptr ? nothing : file->text;
}

std::vector<App> find_apps(const Survey& survey) {
  std::vector<App> apps;
  for (const auto find : {find_python_apps, find_node_apps, find_go_apps, find_spring_apps}) {
    std::ranges::move(find(survey), std::back_inserter(apps));
  }
  const auto is_central = [](const App& app) { return !is_peripheral(app.entry_point); };
  if (std::ranges::none_of(apps, is_central)) {
    std::ranges::move(find_deployed_apps(survey), std::back_inserter(apps));
  }
  keep_if_any(apps, is_central);
  // A server without routes, beside one with some, only hands out a front end's files.
  keep_if_any(apps, [&](const App& app) { return has_routes(survey, app); });
  std::ranges::stable_sort(apps, std::greater{}, [&](const App& app) {
    return std::tuple(app.entry_point == survey.entry_point, app.rank, -depth_of(app.entry_point));
  });
  if (distinct_apps(apps).size() > 1) {
    keep_if_any(apps, [&](const App& app) { return is_deployed(survey, app); });
  }
  return apps;
}

std::vector<App> distinct_apps(const std::vector<App>& apps) {
  std::vector<App> distinct;
  for (const auto& app : apps) {
    const auto is_same_app = [&](const App& known) {
      if (known.folder != app.folder) return false;
      // Equals in sibling folders, as in cmd/shop and cmd/billing, are apps of their own.
      return known.rank != app.rank || depth_of(known.entry_point) != depth_of(app.entry_point) ||
             folder_of(known.entry_point) == folder_of(app.entry_point);
    };
    if (std::ranges::none_of(distinct, is_same_app)) distinct.push_back(app);
  }
  return distinct;
}

}  // namespace rook::survey
