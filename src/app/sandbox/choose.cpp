#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "enclosure.h"
#include "rook/app/sandbox.h"
#include "rook/app/sandbox_check.h"
#include "rook/support/environment.h"
#include "rook/support/error.h"
#include "rook/support/splitting.h"
#include "rook/support/text.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using SandboxKind = Sandbox::Kind;

constexpr auto answer_limit = 20s;
constexpr auto download_limit = 30min;

// Prints what tells one machine, and one network on it, from another.
constexpr const char* print_network =
    "read -r boot </proc/sys/kernel/random/boot_id; network=$(readlink /proc/self/ns/net) && "
    "echo \"rook-network $boot $network\"; true";

// The line that most likely says why a command failed.
std::string complaint_of(const CommandResult& result) {
  constexpr std::size_t most_characters = 300;
  if (!result.exit_code) return "it took too long";
  auto lines = split(result.output, "\r\n");
  std::erase_if(lines, [](auto line) { return line.find("--help") != std::string_view::npos; });
  if (lines.empty()) return fmt::format("it exited with code {}", *result.exit_code);
  return shorten(printable(to_valid_utf8(std::string(lines.back()))), most_characters);
}

bool is_image_name(const std::string& image) {
  return !image.starts_with('-') &&
         std::ranges::all_of(image, [](char each) { return each > ' ' && each <= '~'; });
}

// Each of these gives a sandbox that was seen to work, or adds a reason why there is none.
class Chooser {
 public:
  const std::vector<std::string>& reasons() const { return reasons_; }

  std::optional<Sandbox> container(const std::string& image) {
    if (image.empty()) return pass_over("a container needs app.image");
    return any_engine(image);
  }

  // With no image, it only has to answer.
  std::optional<Sandbox> any_engine(const std::string& image) {
    if (!is_image_name(image)) {
      return pass_over(fmt::format("app.image is no image's name: {}", printable(image)));
    }
    const auto docker = find_program("docker");
    const auto podman = find_program("podman");
    if (!docker && !podman) return pass_over("neither docker nor podman is installed");
    auto sandbox = docker ? engine(*docker, image) : std::nullopt;
    return !sandbox && podman ? engine(*podman, image) : sandbox;
  }

  std::optional<Sandbox> bubblewrap() {
    const auto program = find_program("bwrap");
    if (!program) return pass_over("bubblewrap (bwrap) is not installed");
    const auto trial = run_command(bubblewrap_trial(*program), answer_limit);
    if (trial.exit_code != 0) {
      return pass_over("bubblewrap cannot make a sandbox here: " + complaint_of(trial));
    }
    return Sandbox{.kind = SandboxKind::bwrap, .program = *program};
  }

 private:
  std::optional<Sandbox> engine(const std::string& program, const std::string& image) {
    const std::string name = fs::path(program).filename();
    const auto environment = current_environment();
    const auto version = run_command(
        {exec_line({program, "version"}) + " 2>&1 >/dev/null", "/", environment}, answer_limit);
    if (version.exit_code != 0) {
      return pass_over(fmt::format("{} has no engine: {}", name, complaint_of(version)));
    }
    // Some systems install Podman under Docker's name.
    const auto brand =
        run_command({exec_line({program, "--version"}), "/", environment}, answer_limit);
    const Sandbox sandbox{.kind = SandboxKind::docker,
                          .program = program,
                          .image = image,
                          .is_podman = brand.output.find("podman") != std::string::npos};
    if (image.empty()) return sandbox;

    const auto inside = run_command(container_trial(sandbox, print_network), download_limit);
    if (inside.exit_code != 0) {
      return pass_over(
          fmt::format("{} cannot run /bin/sh in {}: {}", name, image, complaint_of(inside)));
    }
    const auto outside = run_command({print_network, "/", environment}, answer_limit);
    if (inside.output.find("rook-network") != std::string::npos &&
        inside.output.find(outside.output) == std::string::npos) {
      return pass_over(fmt::format(
          "{}'s containers cannot share rook's network: its engine is remote, rootless or in a "
          "virtual machine",
          name));
    }
    return sandbox;
  }

  std::nullopt_t pass_over(std::string reason) {
    reasons_.push_back(std::move(reason));
    return std::nullopt;
  }

  std::vector<std::string> reasons_;
};

}  // namespace

std::string_view to_string(SandboxKind kind) {
  switch (kind) {
    case SandboxKind::bwrap:
      return "bwrap";
    case SandboxKind::docker:
      return "docker";
    default:
      return "none";
  }
}

Sandbox choose_sandbox(const std::optional<std::string>& requested, const std::string& image) {
  if (requested == "none") return {};
  if (requested && !is_among(*requested, "docker bwrap")) {
    throw Error(fmt::format("there is no sandbox named '{}'", printable(*requested)),
                suggest(*requested, {"docker", "bwrap", "none"}));
  }
  Chooser chooser;
  std::optional<Sandbox> found;
  if (requested != "bwrap") found = chooser.container(image);
  if (!found && requested != "docker") found = chooser.bubblewrap();
  if (!found && requested) {
    throw Error(
        fmt::format("cannot use --sandbox {}: {}", *requested, fmt::join(chooser.reasons(), "; ")),
        "Mend that, or leave out --sandbox to get the best one that works here.");
  }
  Sandbox sandbox = found.value_or(Sandbox{});
  sandbox.passed_over = chooser.reasons();
  return sandbox;
}

SandboxCheck check_sandbox(SandboxKind kind, const std::string& image) {
  Chooser chooser;
  const bool is_container = kind == SandboxKind::docker;
  const auto found = is_container ? chooser.any_engine(image) : chooser.bubblewrap();
  return {.program = found ? found->program : "",
          .reasons = chooser.reasons(),
          .is_installed = is_container ? find_program("docker") || find_program("podman")
                                       : find_program("bwrap").has_value()};
}

}  // namespace rook::app
