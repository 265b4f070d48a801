#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "doctor/checkup.h"
#include "rook/app/workspace.h"

namespace rook::cli {

Checkup check_home() {
  namespace fs = std::filesystem;
  constexpr std::uintmax_t gigabyte = 1'000'000'000;
  const fs::path home = app::rook_home();
  // The first run makes whatever is missing.
  fs::path existing = home / "workspaces";
  std::error_code error;
  while (!fs::exists(existing, error) && existing.has_relative_path()) {
    existing = existing.parent_path();
  }
  if (::access((existing / ".").c_str(), W_OK | X_OK) != 0) {
    const std::string cause = std::strerror(errno);
    return {{{"ROOK_HOME", Symptom::State::broken,
              fmt::format("cannot write in {}: {}", existing.string(), cause),
              "Set ROOK_HOME to a folder that you can write to."}}};
  }
  const std::uintmax_t room = fs::space(existing, error).available;
  Symptom symptom{.subject = "ROOK_HOME", .detail = home.string()};
  if (!error) {
    symptom.detail += fmt::format(", {:.1f} GB free", static_cast<double>(room) / gigabyte);
  }
  if (room < gigabyte) {
    symptom.state = Symptom::State::lacking;
    symptom.remedy = "Each run copies its repo there. Run `rook clean`, or set ROOK_HOME.";
  }
  return {{symptom}};
}

}  // namespace rook::cli
