#include <fmt/format.h>

#include "bindings.h"
#include "model_file.h"
#include "rook/evidence/store.h"
#include "rook/pipeline/guard.h"
#include "tests.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using evidence::Binding;
using evidence::Manifest;

// Brings a manifest in line with the files, and tells what that took.
class Acceptance {
 public:
  explicit Acceptance(const ProjectOptions& project) : project_(project), store_(project.repo) {}

  Manifest manifest;
  std::vector<std::string> changes;

  // Where both sides bind an id, the one that fits the files wins.
  void merge(const std::vector<Manifest>& sides) {
    for (const Manifest& side : sides) {
      for (const Binding& binding : side.bindings()) {
        const Binding* other = manifest.find(binding.cx_id);
        if (other == nullptr || flaws_in(binding) < flaws_in(*other)) manifest.put(binding);
      }
    }
    changes.emplace_back("The manifest's conflict is mended: it binds the findings of both sides.");
  }

  // One from elsewhere is copied into the repo.
  std::string id_of(const std::string& counterexample) {
    if (manifest.find(counterexample) != nullptr) return counterexample;
    const fs::path file = store_.find(counterexample);
    if (is_in_store(repo(), file)) return file.stem().string();
    evidence::Counterexample adopted = evidence::load_counterexample(file);
    const auto saved = store_.save(adopted);
    if (saved.is_new) {
      changes.push_back(fmt::format("{} is saved as {}.", file.string(), saved.file.string()));
    }
    return adopted.id;
  }

  void accept(const std::string& id) {
    const Binding* found = manifest.find(id);
    const std::optional<Binding> before = found != nullptr ? std::optional(*found) : std::nullopt;
    std::error_code ignored;
    if (before && !fs::exists(store_.file_of(id), ignored)) {
      drop(*before);
      return;
    }
    if (before && flaws_in(*before) == 0 && before->test) return;

    Binding binding = evidence::bind_counterexample(read_counterexample(store_.file_of(id)));
    if (before && before->witness_hash == binding.witness_hash) {
      binding.expected_because = before->expected_because;
    }
    bind_test(binding, before);
    if (binding == before) return;
    manifest.put(binding);
    changes.push_back(fmt::format("{} is bound as it is now.", id));
  }

 private:
  const fs::path& repo() const { return project_.repo; }
  std::size_t flaws_in(const Binding& binding) const { return find_flaws(repo(), binding).size(); }

  void drop(const Binding& binding) {
    manifest.erase(binding.cx_id);
    changes.push_back(fmt::format("{} was deleted, and is no longer guarded.", binding.cx_id));
    const auto test = binding.test ? read_regression(repo(), binding.test->name) : std::nullopt;
    // One that the user has changed is theirs to delete.
    if (!test || bind_file(*test) != binding.test) return;
    const fs::path file = regression_file(repo(), test->name);
    std::error_code failure;
    if (fs::remove(file, failure)) changes.push_back(fmt::format("{} is removed.", file.string()));
  }

  std::optional<regression::File> find_test(const std::string& id,
                                            const std::optional<Binding>& before) const {
    if (before && before->test) return read_regression(repo(), before->test->name);
    for (const auto& [name, owner] : saved_tests(repo())) {
      if (owner == id) return read_regression(repo(), name);
    }
    return std::nullopt;
  }

  void bind_test(Binding& binding, const std::optional<Binding>& before) {
    const fs::path file = store_.file_of(binding.cx_id);
    const auto test = find_test(binding.cx_id, before);
    if (test) binding.test = bind_file(*test);
    if (!evidence::load_counterexample(file).scanned_module.empty()) {
      if (!test)
        changes.push_back(binding.cx_id + " has no test; `rook scan --save-artifacts` writes one.");
      return;
    }
    // A test that rook wrote for other steps would no longer guard these.
    const bool is_stale =
        before && before->test == binding.test && before->witness_hash != binding.witness_hash;
    if (!test || is_stale) {
      const regression::Test made = make(file);
      save_test(repo(), made, binding, manifest);
      tell_written(made.test.name);
      return;
    }
    const char* name = test->name.ends_with(".py") ? "rook_helper.py" : "rook_helper.mjs";
    if (const auto helper = read_regression(repo(), name)) {
      save_helper(repo(), *helper, binding, manifest);
    } else {
      const regression::File made = make(file).helper;
      save_helper(repo(), made, binding, manifest);
      tell_written(made.name);
    }
  }

  regression::Test make(const fs::path& file) const {
    const model::Model model = load_project_model(project_);
    evidence::Counterexample counterexample = evidence::load_counterexample(file, &model);
    counterexample.id = file.stem().string();
    return make_test(model, repo(), counterexample);
  }

  void tell_written(const std::string& name) {
    changes.push_back(fmt::format("{} is written anew.", regression_file(repo(), name).string()));
  }

  const ProjectOptions& project_;
  evidence::Store store_;
};

}  // namespace

std::vector<std::string> accept(const ProjectOptions& project,
                                const std::optional<std::string>& counterexample) {
  check_repo(project.repo);
  const evidence::ManifestFile file(project.repo);
  const evidence::Store store(project.repo);
  if (!file.exists() && store.files().empty()) {
    if (!counterexample) return {};
    evidence::load_counterexample(store.find(*counterexample));
  }
  Acceptance acceptance(project);
  file.while_locked([&] {
    const auto sides =
        file.exists() ? evidence::parse_conflict(file.read()) : std::vector<Manifest>();
    std::vector<std::string> ids;
    if (sides.empty()) {
      acceptance.manifest = file.load();
      ids = known_ids(project.repo, acceptance.manifest);
    } else {
      // Mending a merge is no consent to whatever else has changed.
      acceptance.merge(sides);
      file.save(acceptance.manifest);
    }
    if (counterexample) ids = {acceptance.id_of(*counterexample)};
    for (const std::string& id : ids) {
      const Manifest before = acceptance.manifest;
      acceptance.accept(id);
      if (acceptance.manifest != before) file.save(acceptance.manifest);
    }
  });
  return acceptance.changes;
}

std::string expect(const fs::path& repo, const std::string& counterexample,
                   const std::optional<std::string>& reason) {
  const fs::path file = evidence::Store(repo).find(counterexample);
  std::string id = file.stem().string();
  if (!is_in_store(repo, file)) {
    throw Error(fmt::format("{} is not one of this project's counterexamples", file.string()),
                "`rook accept` with its path makes it one; --repo names another project.");
  }
  const Binding now = evidence::bind_counterexample(read_counterexample(file));
  evidence::ManifestFile(repo).update([&](Manifest& manifest) {
    const Binding* bound = manifest.find(id);
    if (bound == nullptr || bound->witness_hash != now.witness_hash) {
      throw Error(fmt::format("the manifest does not bind {} as it is now", id),
                  fmt::format("Run `rook accept {}` first.", id));
    }
    Binding marked = *bound;
    marked.expected_because = reason;
    manifest.put(std::move(marked));
  });
  return id;
}

}  // namespace rook::pipeline
