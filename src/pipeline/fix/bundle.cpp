#include "fix/bundle.h"

#include <fmt/format.h>

#include "guard/bindings.h"
#include "guard/tests.h"
#include "rook/evidence/store.h"
#include "rook/support/encoding.h"
#include "rook/support/files.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored);
}

// Relative to the repo.
fs::path path_of_counterexample(const std::string& id) {
  return evidence::Store("").file_of(id);
}

// The repo's own file of this finding, if it has one.
std::optional<fs::path> find_saved(const evidence::Store& store, const fs::path& file) {
  for (const fs::path& saved : store.files()) {
    if (is_same_file(saved, file)) return saved;
  }
  return store.find_same(evidence::load_counterexample(file));
}

// A counterexample from elsewhere, under an id that neither the checkout nor the commit has.
SourceFile renumber(const evidence::Store& store, const fs::path& file,
                    const git::FileSource& committed) {
  evidence::Counterexample counterexample = evidence::load_counterexample(file);
  for (unsigned skipped = 0;; ++skipped) {
    counterexample.id = store.next_id(skipped);
    const fs::path path = path_of_counterexample(counterexample.id);
    if (!committed(path)) return {path.string(), evidence::serialise(counterexample)};
  }
}

void check_binding(const fs::path& repo, const evidence::Binding& bound) {
  for (const Flaw& flaw : find_flaws(repo, bound)) {
    if (flaw.is_missing) continue;
    throw Error(
        fmt::format("{} is not as the manifest binds it: {}", bound.cx_id, flaw.text),
        fmt::format("Restore it, or run `rook accept {}` if the change is meant.", bound.cx_id));
  }
}

regression::Test choose_test(const Project& project, const evidence::Counterexample& counterexample,
                             const evidence::Binding* bound) {
  const fs::path& repo = project.repo();
  if (bound != nullptr && bound->test && bound->helper) {
    const auto test = read_regression(repo, bound->test->name);
    const auto helper = read_regression(repo, bound->helper->name);
    if (test && helper) return {runner_of(project.model(), repo, test->name), *test, *helper};
  }
  return make_test(project.model(), repo, counterexample);
}

git::FileChange model_change(const Project& project) {
  const SourceFile& source = project.model().source;
  const bool is_yml = is_same_file(source.name, project.repo() / "rook/rook.yml");
  const fs::path path = is_yml ? "rook/rook.yml" : "rook/rook.yaml";
  // The project's own keeps its line ends.
  const bool is_own = is_same_file(source.name, project.repo() / path);
  return {path, git::File{is_own ? read_file(source.name) : source.text}};
}

git::FileChange manifest_change(const evidence::Binding& binding,
                                const git::FileSource& committed) {
  const fs::path path = evidence::manifest_path;
  evidence::Manifest manifest;
  const auto file = committed(path);
  if (file) manifest = evidence::parse_manifest(decode_source(path.string(), file->content));
  manifest.rebind_helper(*binding.helper);
  manifest.put(binding);
  return {path, git::File{encode_like(evidence::serialise(manifest), file ? file->content : "")}};
}

}  // namespace

Bundle bundle_finding(const Project& project, const fs::path& counterexample_file,
                      const git::FileSource& committed) {
  const evidence::Store store(project.repo());
  const std::optional<fs::path> saved = find_saved(store, counterexample_file);
  const SourceFile source =
      saved ? read_counterexample(*saved) : renumber(store, counterexample_file, committed);
  evidence::Binding binding = evidence::bind_counterexample(source);

  const evidence::Manifest manifest = evidence::ManifestFile(project.repo()).load();
  const evidence::Binding* bound = saved ? manifest.find(binding.cx_id) : nullptr;
  if (bound != nullptr) check_binding(project.repo(), *bound);

  Bundle bundle{.counterexample = evidence::load_counterexample(saved.value_or(counterexample_file),
                                                                &project.model())};
  bundle.counterexample.id = binding.cx_id;
  bundle.test = choose_test(project, bundle.counterexample, bound);
  binding.test = bind_file(bundle.test.test);
  binding.helper = bind_file(bundle.test.helper);

  const fs::path folder = evidence::regressions_folder;
  bundle.files = {
      model_change(project),
      {path_of_counterexample(binding.cx_id), git::File{saved ? read_file(*saved) : source.text}},
      {folder / bundle.test.test.name, git::File{bundle.test.test.content}},
      {folder / bundle.test.helper.name, git::File{bundle.test.helper.content}},
      manifest_change(binding, committed)};
  return bundle;
}

}  // namespace rook::pipeline
