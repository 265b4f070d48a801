#include "model_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/model/load.h"
#include "rook/pipeline/pipeline.h"

namespace rook::pipeline {

namespace fs = std::filesystem;

void check_repo(const fs::path& repo) {
  std::error_code ignored;
  if (fs::is_directory(repo, ignored)) return;
  throw Error(fmt::format("{} is not a folder", repo.string()),
              fs::exists(repo, ignored)
                  ? "Give the project's folder here, and a model file with --model."
                  : "Give the folder of the project that holds rook/rook.yaml.");
}

std::optional<fs::path> find_model_file(const ProjectOptions& project) {
  return project.model ? project.model : model::find_model_in(project.repo);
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
