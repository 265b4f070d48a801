#include "rook/pipeline/scan.h"

#include <fmt/format.h>

#include <algorithm>

#include "function_model.h"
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

std::string name_of(const Value& function) {
  return function.find("name")->as_text();
}

Value::List choose_functions(const Value::List& all, const ScanOptions& options) {
  if (options.functions.empty()) return all;
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), name_of);
  Value::List chosen;
  for (const std::string& name : options.functions) {
    const auto found = std::ranges::find(all, name, name_of);
    if (found == all.end()) {
      throw Error(fmt::format("{} has no public function '{}'", options.module, name),
                  suggest(name, names));
    }
    chosen.push_back(*found);
  }
  return chosen;
}

std::optional<std::string> why_skipped(const Value& function) {
  if (const Value* reason = function.find("skipped")) return reason->as_text();
  try {
    model_of_function(name_of(function), *function.find("params"), {});
    return std::nullopt;
  } catch (const SourceError& error) {
    return error.diagnostics().front().message;
  }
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
  const Value module = adapter.ask("/describe", run.seed);
  run.model_file = (project.repo / module.find("file")->as_text()).lexically_normal();

  Value::List functions;
  for (const Value& function : choose_functions(module.find("functions")->as_list(), options)) {
    if (const auto reason = why_skipped(function)) {
      outcome.skipped.push_back({name_of(function), *reason});
      run.notices.push_back(fmt::format("{} is not scanned: {}", name_of(function), *reason));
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
  for (const Value& function : functions) {
    FunctionScan(setting, function)
        .run(sequences ? (*sequences - 1) / count + 1 : usual_calls,
             seconds ? *seconds / static_cast<double>(count) : usual_seconds);
    if (interrupted()) break;
  }
  if (interrupted() && run.problems.empty()) run.problems.push_back({"the scan was interrupted"});
  return outcome;
}

}  // namespace rook::pipeline
