#include "keeper.h"

#include <fmt/format.h>

#include "guard/bindings.h"
#include "guard/tests.h"
#include "rook/evidence/store.h"
#include "rook/support/interrupt.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;

// The app's sandbox; or, where the user started the app, the repo itself.
regression::Shell shell_of(Project& project) {
  if (const app::Launcher* launcher = project.launcher()) {
    return std::bind_front(&app::Launcher::run, launcher);
  }
  return [repo = project.repo()](const std::string& script, Environment added,
                                 std::chrono::seconds timeout) {
    added.merge(app::without_credentials(current_environment()));
    return run_command({script, repo, std::move(added)}, timeout);
  };
}

// A test that was saved before is the user's by now: it is neither replaced nor, if it was altered,
// bound anew.
void keep_test(const fs::path& repo, const regression::Test& test, bool is_new,
               evidence::Binding& binding, evidence::Manifest& manifest) {
  const auto saved = read_regression(repo, binding.test ? binding.test->name : test.test.name);
  // One that is left over from a deleted counterexample of this number would test something else.
  if (is_new || !saved) {
    save_test(repo, test, binding, manifest);
    return;
  }
  if (!binding.test) {
    binding.test = bind_file(test.test);
    if (!test.helper.name.empty()) binding.helper = bind_file(test.helper);
  }
  if (binding.helper && binding.helper->name == test.helper.name &&
      !read_regression(repo, test.helper.name)) {
    save_helper(repo, test.helper, binding, manifest);
  }
}

void try_on_unfixed_app(Project& project, const evidence::Binding& binding, Finding& finding) {
  const std::string& name = binding.test->name;
  const fs::path folder = evidence::regressions_folder;
  project.site().add_to_workspace(folder / name);
  if (binding.helper) project.site().add_to_workspace(folder / binding.helper->name);
  project.site().add_to_workspace(evidence::manifest_path);

  throw_if_interrupted();
  const regression::Test test{runner_of(project.model(), project.repo(), name), {name}};
  const regression::Trial trial = try_saved_test(project, test, shell_of(project));
  finding.test = describe_trial(finding.test->file, trial, project.context().secrets);
}

}  // namespace

evidence::Binding save_finding(const fs::path& repo, Finding& finding, const TestMaker& make) {
  const auto saved = evidence::Store(repo).save(finding.counterexample);
  finding.file = saved.file;
  finding.is_new = saved.is_new;

  evidence::Binding binding = evidence::bind_counterexample(read_counterexample(saved.file));
  std::optional<Error> failure;
  evidence::ManifestFile(repo).update([&](evidence::Manifest& manifest) {
    const evidence::Binding* bound = manifest.find(binding.cx_id);
    if (bound != nullptr && !saved.is_new) binding = *bound;
    if (bound != nullptr && bound->witness_hash == binding.witness_hash) {
      binding.expected_because = bound->expected_because;
    }
    try {
      keep_test(repo, make(saved.file), saved.is_new, binding, manifest);
    } catch (const Error& error) {
      // The counterexample is bound all the same, since its replay guards the fix too.
      failure = error;
    }
    manifest.put(binding);
  });
  if (!finding.expected_because) finding.expected_because = find_expectation(repo, saved.file);
  if (failure) throw Error(*failure);
  finding.test = {.file = regression_file(repo, binding.test->name)};
  return binding;
}

void keep_finding(Project& project, Finding& finding, const Listener& listener) {
  const auto make = [&](const fs::path& file) {
    project.site().add_to_workspace("rook/counterexamples" / file.filename());
    evidence::Counterexample stored = evidence::load_counterexample(file, &project.model());
    stored.id = file.stem().string();
    regression::Test test = make_test(project.model(), project.repo(), stored);
    const auto helper = read_regression(project.repo(), test.helper.name);
    if (finding.is_new && helper && bind_file(*helper) != bind_file(test.helper)) {
      listener(Notice{fmt::format(
          "the new test needs rook's own {0}; the old one is kept as {0}.orig", helper->name)});
    }
    return test;
  };
  try {
    try_on_unfixed_app(project, save_finding(project.repo(), finding, make), finding);
  } catch (const Error& error) {
    const char* what = finding.file ? "has no working regression test" : "is not saved";
    listener(Notice{fmt::format("the finding below {}: {}", what, error.what())});
  } catch (const Interrupted&) {
    // The flag stays set, so the run stops once the finding is shown.
    return;
  }
}

}  // namespace rook::pipeline
