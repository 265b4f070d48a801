#include "bindings.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/evidence/store.h"
#include "rook/regression/fingerprint.h"
#include "rook/support/files.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_test = 8 << 20;

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

std::optional<Flaw> check_counterexample(const fs::path& repo, const evidence::Binding& bound) {
  const fs::path file = evidence::Store(repo).file_of(bound.cx_id);
  if (!is_there(file)) return Flaw{true, fmt::format("{} is missing", file.string())};
  const auto altered = [&](std::string_view what) {
    return Flaw{false, fmt::format("{} in {} was edited", what, file.string())};
  };
  try {
    const evidence::Binding now = evidence::bind_counterexample(read_counterexample(file));
    if (now.rule_id != bound.rule_id || now.rule_hash != bound.rule_hash)
      return altered("the rule");
    if (now.witness_hash != bound.witness_hash) return altered("the witness");
    if (now.record_hash != bound.record_hash) return altered("the evidence");
    return std::nullopt;
  } catch (const Error& error) {
    return Flaw{false, error.what()};
  }
}

std::optional<Flaw> check_code(const fs::path& repo,
                               const std::optional<evidence::BoundFile>& bound) {
  if (!bound) return std::nullopt;
  const std::string path = regression_file(repo, bound->name).string();
  try {
    const auto file = read_regression(repo, bound->name);
    if (!file) return Flaw{true, fmt::format("{} is missing", path)};
    if (bind_file(*file) == *bound) return std::nullopt;
    return Flaw{false, fmt::format("the code in {} was altered", path)};
  } catch (const Error& error) {
    return Flaw{false, error.what()};
  }
}

}  // namespace

fs::path regression_file(const fs::path& repo, const std::string& name) {
  return (repo / evidence::regressions_folder / name).lexically_normal();
}

std::optional<regression::File> read_regression(const fs::path& repo, const std::string& name) {
  const fs::path file = regression_file(repo, name);
  if (!is_there(file)) return std::nullopt;
  return regression::File{name, read_file(file, largest_test)};
}

SourceFile read_counterexample(const fs::path& file) {
  return read_source(file, evidence::largest_counterexample);
}

evidence::BoundFile bind_file(const regression::File& file) {
  return {file.name, regression::fingerprint(file.name, file.content)};
}

std::vector<Flaw> find_flaws(const fs::path& repo, const evidence::Binding& binding) {
  std::vector<Flaw> flaws;
  for (const auto& flaw : {check_counterexample(repo, binding), check_code(repo, binding.test),
                           check_code(repo, binding.helper)}) {
    if (flaw) flaws.push_back(*flaw);
  }
  return flaws;
}

bool has_bound_witness(const fs::path& repo, const evidence::Binding& binding) {
  try {
    const SourceFile file = read_counterexample(evidence::Store(repo).file_of(binding.cx_id));
    return evidence::bind_counterexample(file).witness_hash == binding.witness_hash;
  } catch (const Error&) {
    return false;
  }
}

bool is_in_store(const fs::path& repo, const fs::path& file) {
  return std::ranges::any_of(evidence::Store(repo).files(), [&](const fs::path& saved) {
    std::error_code ignored;
    return saved.filename() == file.filename() && fs::equivalent(saved, file, ignored);
  });
}

std::vector<std::string> known_ids(const fs::path& repo, const evidence::Manifest& manifest) {
  evidence::Manifest all = manifest;
  for (const fs::path& file : evidence::Store(repo).files()) {
    all.put({.cx_id = file.stem().string()});
  }
  std::vector<std::string> ids;
  std::ranges::transform(all.bindings(), std::back_inserter(ids), &evidence::Binding::cx_id);
  return ids;
}

std::map<std::string, std::string> saved_tests(const fs::path& repo) {
  std::map<std::string, std::string> tests;
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(repo / evidence::regressions_folder, no_folder)) {
    const std::string name = entry.path().filename().string();
    const auto start = name.find("cx_");
    if (start == std::string::npos) continue;
    const std::string id =
        name.substr(start, name.find_first_not_of("0123456789", start + 3) - start);
    if (name == "test_" + id + ".py" || name == id + ".test.mjs") tests[name] = id;
  }
  return tests;
}

std::optional<std::string> find_expectation(const fs::path& repo,
                                            const fs::path& counterexample_file) {
  try {
    const evidence::Manifest manifest = evidence::ManifestFile(repo).load();
    const auto now = evidence::bind_counterexample(read_counterexample(counterexample_file));
    for (const evidence::Binding& bound : manifest.bindings()) {
      if (bound.expected_because && bound.witness_hash == now.witness_hash) {
        return bound.expected_because;
      }
    }
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace rook::pipeline
