#pragma once

#include <string>
#include <vector>

#include "rook/app/sandbox.h"

namespace rook::app {

struct SandboxCheck {
  std::string program;               // Its path, if it works.
  std::vector<std::string> reasons;  // Why it does not.
  bool is_installed = false;
};

// Tries one kind as choose_sandbox does. With no image, a container engine is only asked to answer.
SandboxCheck check_sandbox(Sandbox::Kind kind, const std::string& image);

}  // namespace rook::app
