#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "command.h"
#include "rook/pipeline/options.h"

// The options that several commands share.
namespace rook::cli {

struct Arguments {
  std::string program;
  pipeline::ProjectOptions project;
  pipeline::RunOptions run;
  pipeline::ReplayOptions replay;
  bool ci = false;
  std::optional<std::filesystem::path> report_dir;
};

// `name` is "repo" or "--repo".
Option repo_option(Arguments& arguments, std::string name);
Option counterexample_option(Arguments& arguments, Option::Use use);
Option model_option(Arguments& arguments);
Option base_url_option(Arguments& arguments);
Option sandbox_option(Arguments& arguments);
Option ci_option(Arguments& arguments);
Option times_option(Arguments& arguments);
// The model, the base URL, the sandbox and --ci.
std::vector<Option> app_options(Arguments& arguments);
std::vector<Option> search_options(Arguments& arguments);
// The agent, and what may be shipped where.
std::vector<Option> fix_options(Arguments& arguments);

}  // namespace rook::cli
