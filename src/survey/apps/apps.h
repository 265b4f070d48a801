#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reading/file_kind.h"
#include "rook/survey/survey.h"

// The HTTP apps in a repo.
namespace rook::survey {

struct App {
  std::string folder;  // Of its project, where its commands run.
  Language language = Language::other;
  std::string framework;
  std::string entry_point;  // A source file; else a package.json, Procfile or Dockerfile.
  std::string object;       // Python: the app's variable, or its factory as `create_app()`.
  int rank = 0;             // Of one project's entry points, the highest is the likeliest.
};

// Every entry point, the likeliest first. Examples and tools count only if there is nothing else.
std::vector<App> find_apps(const Survey& survey);
// One entry point for each app of its own, as against other ways to start the same one.
std::vector<App> distinct_apps(const std::vector<App>& apps);

std::vector<App> find_python_apps(const Survey& survey);
std::vector<App> find_node_apps(const Survey& survey);
std::vector<App> find_go_apps(const Survey& survey);
std::vector<App> find_spring_apps(const Survey& survey);

// The nearest folder above the file that holds one of these.
std::optional<std::string> find_project(const Survey& survey, const std::string& file,
                                        std::initializer_list<std::string_view> markers);
// Higher for `main.py` than for `legacy_admin.py`.
int rank_of_name(const std::string& file);
// Empty if there is no such file.
const std::string& text_of(const Survey& survey, const std::string& name);

}  // namespace rook::survey
