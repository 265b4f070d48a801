#include "rook/pipeline/scan.h"

#include <fmt/format.h>

#include <algorithm>

#include "description.h"
#include "function_scan.h"
#include "rook/support/interrupt.h"
#include "rook/support/random.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t usual_calls = 1000;
constexpr double usual_seconds = 10;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// Makes a module's path relative to the repo. One that is outside brings its own folder as that.
void locate(ProjectOptions& project, std::string& module) {
  if (!module.ends_with(".py") && module.find('/') == std::string::npos) return;
  const fs::path given = is_there(project.repo / module) ? project.repo / module : fs::path(module);
  if (!is_there(given)) {
    throw Error(fmt::format("there is no module at {}", module),
                "Give the path of a Python file, or a dotted name such as shop.pricing.");
  }
  const fs::path file = fs::canonical(given);
  fs::path relative = file.lexically_relative(fs::weakly_canonical(project.repo));
  if (relative.empty() || *relative.begin() == "..") {
    project.repo = file.parent_path();
    while (is_there(project.repo / "__init__.py") && project.repo.has_relative_path()) {
      project.repo = project.repo.parent_path();
    }
    relative = file.lexically_relative(project.repo);
  }
  module = relative.string();
}

std::vector<FunctionDescription> choose_functions(const std::vector<FunctionDescription>& all,
                                                  const ScanOptions& options) {
  if (options.functions.empty()) return all;
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &FunctionDescription::name);
  std::vector<FunctionDescription> chosen;
  for (const std::string& name : options.functions) {
    const auto found = std::ranges::find(all, name, &FunctionDescription::name);
    if (found == all.end()) {
      throw Error(fmt::format("{} has no public function '{}'", options.module, name),
                  suggest(name, names));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

}  // namespace

ScanOutcome scan(const ProjectOptions& given_project, const ScanOptions& given_options,
                 const Face& face) {
  ProjectOptions project = given_project;
  ScanOptions options = given_options;
  locate(project, options.module);
  Site site(project, face.user);
  Adapter adapter(site, options.module, face.listener);

  ScanOutcome outcome;
  RunOutcome& run = outcome.run;
  run.seed = options.search.seed.value_or(unpredictable_seed() % 1'000'000);
  run.workers = run.instances = 1;
  const ModuleDescription module = read_module_description(adapter.ask("/describe", run.seed));
  run.model_file = (project.repo / module.file).lexically_normal();

  std::vector<FunctionDescription> functions;
  for (const FunctionDescription& function : choose_functions(module.functions, options)) {
    if (const auto& reason = function.why_skipped) {
      outcome.skipped.push_back({function.name, *reason});
      run.notices.push_back(fmt::format("{} is not scanned: {}", function.name, *reason));
    } else {
      functions.push_back(function);
    }
  }
  if (functions.empty()) {
    run.problems.push_back({fmt::format("{} has no function that can be scanned", options.module),
                            "A function must be public, and have type hints on its arguments."});
    return outcome;
  }

  const std::int64_t count = std::ssize(functions);
  const auto& [sequences, seconds] = std::tie(options.search.sequences, options.search.seconds);
  const FunctionScan::Setting setting{adapter, project.repo, options, face.listener, run};
  for (const FunctionDescription& function : functions) {
    FunctionScan(setting, function)
        .run(sequences ? (*sequences - 1) / count + 1 : usual_calls,
             seconds ? *seconds / static_cast<double>(count) : usual_seconds);
    if (interrupted()) break;
  }
  if (interrupted() && run.problems.empty()) run.problems.push_back({"the scan was interrupted"});
  return outcome;
}

}  // namespace rook::pipeline
