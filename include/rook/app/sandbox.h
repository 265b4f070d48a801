#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/support/process.h"

namespace rook::app {

struct Sandbox {
  enum class Kind : std::uint8_t { none, bwrap, docker };

  Kind kind = Kind::none;
  std::string program;  // The path of bwrap, docker or podman.
  std::string image;
  std::vector<std::string> passed_over;  // Why each better kind could not be had.
  bool is_podman = false;
};

std::string_view to_string(Sandbox::Kind kind);

// `requested` is "docker", "bwrap" or "none"; throws Error if that cannot be had. With no request,
// the best that works here. If that is none, the caller needs the user's consent. Trying an image
// downloads it if the engine lacks it.
Sandbox choose_sandbox(const std::optional<std::string>& requested, const std::string& image);

// What a command gets with no sandbox: all but ROOK_ENV_* and what is named like a credential.
Environment without_credentials(Environment environment);

}  // namespace rook::app
