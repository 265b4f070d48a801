#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "rook/pipeline/options.h"

// One function for each command. Each returns its exit code, and throws Error for bad input.
namespace rook::cli {

struct Arguments {
  std::string program;
  pipeline::ProjectOptions project;
  pipeline::RunOptions run;
  pipeline::InitOptions init;
  pipeline::ReplayOptions replay;
  bool ci = false;
  std::optional<std::filesystem::path> report_dir;
  std::string expression;
  std::optional<std::filesystem::path> data;
};

int run_command(const Arguments& arguments);
int init_command(const Arguments& arguments);
int replay_command(const Arguments& arguments);
int verify_command(const Arguments& arguments);
int explain_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int eval_command(const Arguments& arguments);

}  // namespace rook::cli
