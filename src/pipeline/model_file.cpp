#include "model_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/model/load.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/paths.h"

namespace rook::pipeline {

namespace fs = std::filesystem;

namespace {

// A repo from elsewhere could otherwise have rook show, or write over, any file of the user's.
void refuse_way_out(const fs::path& path, const fs::path& repo) {
  std::error_code ignored;
  if (!fs::is_symlink(fs::symlink_status(path, ignored)) || leads_into(path, repo)) return;
  throw Error(
      fmt::format("{} is a link that leads out of the repo", path.lexically_normal().string()),
      "Put a real file or folder in its place. --model and --report-dir name places elsewhere.");
}

void check_own_folders(const fs::path& repo) {
  for (const char* name : {"rook", "rook/reports", "rook/reports/findings"}) {
    refuse_way_out(repo / name, repo);
  }
  for (const char* name : {"rook/counterexamples", "rook/regressions"}) {
    refuse_way_out(repo / name, repo);
    std::error_code no_folder;
    for (const auto& entry : fs::directory_iterator(repo / name, no_folder)) {
      refuse_way_out(entry.path(), repo);
    }
  }
}

}  // namespace

void check_repo(const fs::path& repo) {
  std::error_code ignored;
  if (fs::is_directory(repo, ignored)) return check_own_folders(repo);
  throw Error(fmt::format("{} is not a folder", repo.string()),
              fs::exists(repo, ignored)
                  ? "Give the project's folder here, and a model file with --model."
                  : "Give the folder of the project that holds rook/rook.yaml.");
}

std::optional<fs::path> find_model_file(const ProjectOptions& project) {
  if (project.model) return project.model;
  auto file = model::find_model_in(project.repo);
  if (file) refuse_way_out(*file, project.repo);
  return file;
}

fs::path model_file(const ProjectOptions& project) {
  return find_model_file(project).value_or((project.repo / "rook/rook.yaml").lexically_normal());
}

bool has_approved_rule(const model::Model& model) {
  return std::ranges::count(model.rules, model::RuleStatus::approved, &model::Rule::status) > 0;
}

model::Model load_project_model(const ProjectOptions& project) {
  check_repo(project.repo);
  if (const auto file = find_model_file(project)) return model::load_model(*file);
  throw Error(fmt::format("there is no model at {}", model_file(project).string()),
              "`rook run` and `rook init` write one; --model names one that is elsewhere.");
}

}  // namespace rook::pipeline
