#pragma once

#include <string>
#include <vector>

#include "rook/pipeline/pipeline.h"

namespace rook::pipeline {

struct ScanOptions {
  std::string module;                  // A path or a dotted name.
  std::vector<std::string> functions;  // All that are public, if empty.
  SearchOptions search;                // Its budget is shared among the functions.
  bool saves_artifacts = false;
};

struct SkippedFunction {
  std::string name;
  std::string reason;
};

struct ScanOutcome {
  // An action for each function that was called; a rule for each exception, and for each function
  // that raised none.
  RunOutcome run;
  std::vector<SkippedFunction> skipped;
};

// Searches a Python module's functions for arguments that make them raise. Throws Error if the
// module cannot be imported.
ScanOutcome scan(const ProjectOptions& project, const ScanOptions& options, const Face& face);

}  // namespace rook::pipeline
