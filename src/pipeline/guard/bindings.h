#pragma once

#include <filesystem>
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

// The reason why the user has marked this very witness as intended, if they have. A manifest that
// cannot be read marks nothing.
std::optional<std::string> find_expectation(const std::filesystem::path& repo,
                                            const std::filesystem::path& counterexample_file);

}  // namespace rook::pipeline
