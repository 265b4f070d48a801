#pragma once

#include <optional>
#include <string>

#include "arguments.h"

namespace rook::cli {

struct RemoteArguments {
  std::optional<std::string> server;
  std::optional<std::string> example;
  bool sets_guidance = false;
};

// `rook run --server`. Returns the exit code.
int run_on_server(const Arguments& arguments, const RemoteArguments& remote);

}  // namespace rook::cli
