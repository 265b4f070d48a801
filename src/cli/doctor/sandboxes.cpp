#include <fmt/format.h>
#include <fmt/ranges.h>

#include "doctor/checkup.h"
#include "rook/app/sandbox_check.h"

namespace rook::cli {
namespace {

struct SandboxRemedies {
  const char* if_missing;
  const char* if_failing;
};

constexpr SandboxRemedies container_remedies{
    "For apps that need an image, install Docker or Podman: apt install docker.io",
    "Start an engine on this machine, see that you may use it, and check app.image."};

constexpr SandboxRemedies bubblewrap_remedies{
    "Install it: apt install bubblewrap",
    "It needs leave to make namespaces. A container must be --privileged; on Ubuntu, run: sysctl "
    "-w kernel.apparmor_restrict_unprivileged_userns=0"};

Symptom try_sandbox(app::Sandbox::Kind kind, const std::string& image,
                    const SandboxRemedies& remedies) {
  const app::SandboxCheck check = app::check_sandbox(kind, image);
  const std::string subject(to_string(kind));
  if (!check.program.empty()) return {.subject = subject, .detail = check.program};
  return {subject, Symptom::State::lacking, fmt::format("{}", fmt::join(check.reasons, "; ")),
          check.is_installed ? remedies.if_failing : remedies.if_missing};
}

}  // namespace

Checkup check_sandboxes(const std::string& image) {
  Symptom container = try_sandbox(app::Sandbox::Kind::docker, image, container_remedies);
  Symptom bubblewrap = try_sandbox(app::Sandbox::Kind::bwrap, image, bubblewrap_remedies);
  const bool has_engine = container.state == Symptom::State::works;
  const bool has_bubblewrap = bubblewrap.state == Symptom::State::works;
  if (has_engine) container.detail += image.empty() ? " has an engine" : " runs " + image;
  if (has_bubblewrap) bubblewrap.detail += " makes a sandbox";

  std::string conclusion =
      has_bubblewrap ? "A run here uses bwrap."
                     : "A run here has no sandbox: it needs your consent, or --sandbox none.";
  if (has_engine && image.empty()) conclusion += " A model with app.image would try docker first.";
  if (has_engine && !image.empty()) conclusion = "A run here uses docker.";
  return {{container, bubblewrap}, conclusion};
}

}  // namespace rook::cli
