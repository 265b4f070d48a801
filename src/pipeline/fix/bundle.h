#pragma once

#include <filesystem>

#include "project.h"
#include "rook/git/patch.h"
#include "rook/regression/regression.h"

namespace rook::pipeline {

// A saved finding with all that guards it, as a commit is to hold it.
struct Bundle {
  evidence::Counterexample counterexample;  // With the id that it has in `files`.
  regression::Test test;
  // The model, the counterexample, its test with its helper, and the manifest.
  git::Changes files;
};

// Writes nothing. What the repo lacks, such as the test of a counterexample from elsewhere, is made
// in memory. The manifest is the one that `committed` gives, with this finding added. Throws Error,
// also if the saved files no longer match their binding.
Bundle bundle_finding(const Project& project, const std::filesystem::path& counterexample_file,
                      const git::FileSource& committed);

}  // namespace rook::pipeline
