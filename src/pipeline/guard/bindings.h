#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rook/evidence/counterexample.h"
#include "rook/evidence/manifest.h"
#include "rook/regression/regression.h"

// Between the manifest and the files that it binds.
namespace rook::pipeline {

std::filesystem::path regression_file(const std::filesystem::path& repo, const std::string& name);
// A file of rook/regressions/; empty if there is none. Throws Error if it cannot be read.
std::optional<regression::File> read_regression(const std::filesystem::path& repo,
                                                const std::string& name);
// Throws Error.
SourceFile read_counterexample(const std::filesystem::path& file);

evidence::BoundFile bind_file(const regression::File& file);

// One way in which a finding's files are not as the manifest binds them.
struct Flaw {
  bool is_missing = false;  // As opposed to altered.
  std::string text;
};

std::vector<Flaw> find_flaws(const std::filesystem::path& repo, const evidence::Binding& binding);

// Whether its steps and its rule are as they were bound.
bool has_bound_witness(const std::filesystem::path& repo, const evidence::Binding& binding);

// Whether it is one of the repo's own counterexamples.
bool is_in_store(const std::filesystem::path& repo, const std::filesystem::path& file);
// Of all that are saved or bound, in order.
std::vector<std::string> known_ids(const std::filesystem::path& repo,
                                   const evidence::Manifest& manifest);
// The names in rook/regressions/ that are those of a generated test, each with its finding's id.
std::map<std::string, std::string> saved_tests(const std::filesystem::path& repo);

// The reason why the user has marked this very witness as intended, if they have. A manifest that
// cannot be read marks nothing.
std::optional<std::string> find_expectation(const std::filesystem::path& repo,
                                            const std::filesystem::path& counterexample_file);

}  // namespace rook::pipeline
