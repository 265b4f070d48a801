#include <algorithm>
#include <array>
#include <map>

#include "apps/apps.h"
#include "apps/package_json.h"
#include "reading/words.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

constexpr int named_by_script_rank = 20;
constexpr int listening_rank = 10;

using Files = std::vector<const SourceFile*>;

std::string framework_of(const PackageJson& package, const Files& files) {
  static const Pattern import(R"((?:from |require\()['"]([@\w/-]+)['"])");
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> frameworks{
      {{"@nestjs/core", "NestJS"},
       {"fastify", "Fastify"},
       {"express", "Express"},
       {"koa", "Koa"},
       {"hono", "Hono"},
       {"@hapi/hapi", "hapi"},
       {"json-server", "json-server"}}};
  std::vector<std::string> imported;
  for (const auto* file : files) {
    for (const auto& match : import.find_all(file->text)) {
      imported.push_back(match[1]);
    }
  }
  for (const auto& [module, framework] : frameworks) {
    if (package.depends_on(module) || std::ranges::count(imported, module) > 0) {
      return std::string(framework);
    }
  }
  return "";
}

// Also where a script runs what the file is compiled to.
bool is_named_in(const std::string& command, const std::string& file) {
  static const Pattern built(R"(^(\./)?((dist|build|lib|out)/)?(src/)?|\.[cm]?[jt]s$)");
  return std::ranges::any_of(split(command, ' '), [&](const std::string& word) {
    return built.replace_all(word, "") == built.replace_all(file, "");
  });
}

void add_entry_points(const Survey& survey, const std::string& folder, const Files& files,
                      std::vector<App>& apps) {
  static const Pattern server(R"(['"](node:)?(https?|http2)['"])");
  static const Pattern listens(R"(\.listen\(|\bserve\(|server\.start\()");
  const PackageJson package(survey, folder);
  const auto framework = framework_of(package, files);
  const bool has_server = std::ranges::any_of(files, [](const SourceFile* file) {
    return server.occurs_in(file->text) && contains(file->text, "Server");
  });
  if (framework.empty() && !has_server) return;
  const auto start = package.script("start");
  const auto before = apps.size();
  for (const auto* file : files) {
    int rank = listens.occurs_in(file->text) ? listening_rank : 0;
    if (is_named_in(start, relative_to(file->name, folder))) rank += named_by_script_rank;
    if (rank == 0) continue;
    apps.push_back(
        {folder, Language::javascript, framework, file->name, "", rank + rank_of_name(file->name)});
  }
  const bool has_command = !start.empty() || framework == "json-server";
  if (apps.size() == before && has_command && !package.has_workspaces()) {
    apps.push_back({folder, Language::javascript, framework, in_folder(folder, "package.json")});
  }
}

}  // namespace

std::vector<App> find_node_apps(const Survey& survey) {
  std::map<std::string, Files> projects;
  for (const auto& file : survey.manifests) {
    if (base_name(file.name) == "package.json") projects.try_emplace(folder_of(file.name));
  }
  for (const auto& file : survey.sources) {
    if (language_of(file.name) != Language::javascript) continue;
    projects[find_project(survey, file.name, {"package.json"}).value_or("")].push_back(&file);
  }
  std::vector<App> apps;
  for (const auto& [folder, files] : projects) {
    add_entry_points(survey, folder, files, apps);
  }
  return apps;
}

}  // namespace rook::survey
