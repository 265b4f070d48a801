#include "keeper.h"

#include <fmt/format.h>

#include "guard/bindings.h"
#include "guard/tests.h"
#include "rook/evidence/store.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "unfinished_saves.h"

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
    if (saved && bind_file(*saved) != bind_file(test.test)) keep_aside(repo, *saved);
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

bool is_saved_as_written(const fs::path& repo, const regression::File& written) {
  const auto saved = read_regression(repo, written.name);
  return saved && bind_file(*saved) == bind_file(written);
}

// With --base-url there is no sandbox, and a saved test may have come with anybody's commit.
void require_own_code(const Project& project, const evidence::Binding& binding,
                      const regression::Test& written) {
  if (binding.test->name == written.test.name &&
      is_saved_as_written(project.repo(), written.test) &&
      is_saved_as_written(project.repo(), written.helper)) {
    return;
  }
  throw Error("it is not the code that rook would write now, and --base-url has no sandbox for it");
}

void try_on_unfixed_app(Project& project, const evidence::Binding& binding, Finding& finding) {
  const std::string& name = binding.test->name;
  const fs::path folder = evidence::regressions_folder;
  project.site().add_to_workspace("rook/counterexamples" / finding.file->filename());
  project.site().add_to_workspace(folder / name);
  if (binding.helper) project.site().add_to_workspace(folder / binding.helper->name);
  project.site().add_to_workspace(evidence::manifest_path);

  throw_if_interrupted();
  const regression::Test test{runner_of(project.model(), project.repo(), name), {name}};
  const regression::Trial trial = try_saved_test(project, test, shell_of(project));
  finding.test = describe_trial(finding.test->file, trial, project.context().secrets);
}

struct Bound {
  evidence::Binding binding;
  std::optional<Error> why_no_test;
};

// Gives a saved counterexample its test and its entry, under the manifest's lock.
Bound finish_saving(const fs::path& repo, const fs::path& file, bool is_new,
                    const TestMaker& make) {
  const evidence::ManifestFile manifest_file(repo);
  const evidence::Manifest before = manifest_file.load();
  Bound result{evidence::bind_counterexample(read_counterexample(file))};
  evidence::Binding& binding = result.binding;
  const evidence::Binding* bound = before.find(binding.cx_id);
  if (bound != nullptr && !is_new) binding = *bound;
  if (bound != nullptr && bound->witness_hash == binding.witness_hash) {
    binding.expected_because = bound->expected_because;
  }

  std::optional<regression::Test> test;
  try {
    test = make(file);
  } catch (const Error& error) {
    // The counterexample is bound all the same, since its replay guards the fix too.
    result.why_no_test = error;
  }
  evidence::Manifest manifest = before;
  if (test) keep_test(repo, *test, is_new, binding, manifest);
  manifest.put(binding);
  if (manifest != before) manifest_file.save(manifest);
  return result;
}

// Finishes a save, of this run or an earlier one, and takes its mark off.
Bound finish_marked(const fs::path& repo, const fs::path& file, const TestMaker& make) {
  remove_drafts(file.parent_path());
  remove_drafts(repo / evidence::regressions_folder);
  Bound bound = finish_saving(repo, file, true, make);
  UnfinishedSaves(repo).remove(file.stem());
  return bound;
}

Bound save_while_locked(const fs::path& repo, Finding& finding, const TestMaker& make) {
  const evidence::Store store(repo);
  const UnfinishedSaves unfinished(repo);
  const std::string id = store.next_id();
  unfinished.add(id);
  const auto saved = [&] {
    try {
      return store.save(finding.counterexample);
    } catch (const Error&) {
      unfinished.remove(id);
      throw;
    }
  }();
  if (saved.file != store.file_of(id)) unfinished.remove(id);
  finding.file = saved.file;
  finding.is_new = saved.is_new;
  return saved.is_new ? finish_marked(repo, saved.file, make)
                      : finish_saving(repo, saved.file, false, make);
}

regression::Test make_test_of(const Project& project, const fs::path& file) {
  evidence::Counterexample stored = evidence::load_counterexample(file, &project.model());
  stored.id = file.stem().string();
  return make_test(project.model(), project.repo(), stored);
}

// Returns whether there was anything to do.
bool finish_earlier_save(const Project& project, const std::string& id) {
  const fs::path& repo = project.repo();
  const fs::path file = evidence::Store(repo).file_of(id);
  std::error_code no_file;
  // On a file system without hard links, the name is claimed by an empty file first.
  if (fs::file_size(file, no_file) == 0) fs::remove(file, no_file);
  const evidence::Manifest manifest = evidence::ManifestFile(repo).load();
  const evidence::Binding* bound = manifest.find(id);
  if (!fs::exists(file, no_file) || (bound != nullptr && has_bound_witness(repo, *bound))) {
    remove_drafts(file.parent_path());
    UnfinishedSaves(repo).remove(id);
    return false;
  }
  finish_marked(repo, file, std::bind_front(make_test_of, std::cref(project)));
  return true;
}

}  // namespace

evidence::Binding save_finding(const fs::path& repo, Finding& finding, const TestMaker& make) {
  Bound bound;
  evidence::ManifestFile(repo).while_locked(
      [&] { bound = save_while_locked(repo, finding, make); });
  if (!finding.expected_because) finding.expected_because = find_expectation(repo, *finding.file);
  if (bound.why_no_test) throw Error(*bound.why_no_test);
  finding.test = {.file = regression_file(repo, bound.binding.test->name)};
  return bound.binding;
}

void finish_earlier_saves(const Project& project, const Listener& listener) {
  const UnfinishedSaves unfinished(project.repo());
  if (unfinished.ids().empty()) return;
  evidence::ManifestFile(project.repo()).while_locked([&] {
    for (const std::string& id : unfinished.ids()) {
      try {
        if (!finish_earlier_save(project, id)) continue;
        listener(Notice{fmt::format(
            "an earlier run was cut short while saving {}, which is now in the manifest", id)});
      } catch (const Error& error) {
        listener(Notice{fmt::format("{} is still not fully saved: {}", id, error.what())});
      }
    }
  });
}

void keep_finding(Project& project, Finding& finding, const Listener& listener) {
  const auto make = [&](const fs::path& file) {
    regression::Test test = make_test_of(project, file);
    const auto helper = read_regression(project.repo(), test.helper.name);
    if (finding.is_new && helper && bind_file(*helper) != bind_file(test.helper)) {
      listener(Notice{
          fmt::format("the new test needs rook's own {}; the old one is kept beside it as .orig",
                      helper->name)});
    }
    return test;
  };
  try {
    const evidence::Binding binding = save_finding(project.repo(), finding, make);
    if (project.launcher() == nullptr) {
      require_own_code(project, binding, make_test_of(project, *finding.file));
    }
    try_on_unfixed_app(project, binding, finding);
  } catch (const Error& error) {
    const char* what = finding.file ? "has no working regression test" : "is not saved";
    if (finding.test) what = "has a regression test that could not be run";
    listener(Notice{fmt::format("the finding below {}: {}", what, error.what())});
  } catch (const Interrupted&) {
    // The flag stays set, so the run stops once the finding is shown.
    return;
  }
}

}  // namespace rook::pipeline
