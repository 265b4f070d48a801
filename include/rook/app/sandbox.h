#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rook::app {

struct Sandbox {
  enum class Kind : std::uint8_t { none, bwrap, docker };

  Kind kind = Kind::none;
  std::string program;  // bwrap, docker or podman.
  std::string image;
  std::vector<std::string> passed_over;  // Why each better kind could not be had.
};

std::string_view to_string(Sandbox::Kind kind);

// `requested` is "docker", "bwrap" or "none"; throws Error if that cannot be had. With no request,
// the best that works here. If that is none, the caller needs the user's consent.
Sandbox choose_sandbox(const std::optional<std::string>& requested, const std::string& image);

}  // namespace rook::app
