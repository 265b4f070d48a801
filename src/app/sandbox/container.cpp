#include <fmt/format.h>
#include <unistd.h>

#include "enclosure.h"
#include "private_files.h"
#include "rook/support/error.h"
#include "rook/support/random.h"
#include "rook/support/splitting.h"
#include "variables.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// - The host's network, because a published port never reaches an app on 127.0.0.1, and not every
//   image has a program that could relay to it.
// - Read-only, so that package managers install in the home folder, which the next container has.
// - No log, since the output may hold secrets. No SELinux label, rather than relabel user files.
constexpr std::string_view run_options =
    "run --rm --init --network host --read-only --log-driver none --cap-drop ALL --pids-limit 4096 "
    "--security-opt no-new-privileges --security-opt label=disable --entrypoint /bin/sh";

// Both clients would copy these into a container, passwords and all, unless they are given.
constexpr std::string_view proxy_variables =
    "http_proxy https_proxy ftp_proxy all_proxy HTTP_PROXY HTTPS_PROXY FTP_PROXY ALL_PROXY";

Words volume_arguments(const Mount& mount) {
  for (const std::string path : {mount.source, mount.target}) {
    if (path.find(':') == std::string::npos) continue;
    throw Error(fmt::format("cannot mount {} in a container, as its path holds a colon", path),
                "Set ROOK_HOME to a folder without one, or pass --sandbox bwrap.");
  }
  if (mount.kind == Mount::Kind::hidden) return {"--tmpfs", mount.target};
  const char* mode = mount.kind == Mount::Kind::writable ? "rw" : "ro";
  return {"-v", fmt::format("{}:{}:{}", mount.source.string(), mount.target.string(), mode)};
}

Command in_container(const Sandbox& sandbox, const std::vector<Mount>& mounts,
                     const std::string& directory, const std::string& packed_script) {
  const auto name = fmt::format("rook-{:016x}", unpredictable_seed());
  Words words{sandbox.program};
  for (const auto option : split(run_options)) {
    words.emplace_back(option);
  }
  for (const auto variable : split(proxy_variables)) {
    words.insert(words.end(), {"-e", fmt::format("{}=", variable)});
  }
  words.insert(words.end(), {"--name", name, "-w", directory, "-e", script_variable});
  words.insert(words.end(), {"--user", fmt::format("{}:{}", ::getuid(), ::getgid())});
  if (sandbox.is_podman && ::getuid() != 0) words.emplace_back("--userns=keep-id");
  for (const auto& mount : mounts) {
    const auto arguments = volume_arguments(mount);
    words.insert(words.end(), arguments.begin(), arguments.end());
  }
  words.insert(words.end(), {sandbox.image, "-c", run_packed_script});

  // The client needs the user's environment to find the engine, and passes on only what -e names.
  Environment environment = current_environment();
  environment[script_variable] = fmt::format("unset {}\n{}", proxy_variables, packed_script);
  Words removal{sandbox.program, "rm", "-f", name};
  // Podman would wait ten seconds before it kills.
  if (sandbox.is_podman) removal.insert(removal.end() - 1, {"--time", "0"});
  return {.script = exec_line(words),
          .directory = "/",
          .environment = std::move(environment),
          .cleanup = exec_line(removal) + " >/dev/null 2>&1"};
}

class Container final : public Enclosure {
 public:
  Container(Sandbox sandbox, const Workspace& workspace)
      : sandbox_(std::move(sandbox)), directory_(workspace.root()) {
    const UserFiles user(current_environment());
    const PrivateFiles files(workspace.sandbox_folder() / "container", user);
    environment_ = portable_variables(user.environment());

    auto named = files.named_paths();
    for (const auto& [name, value] : environment_) {
      const auto paths = user.paths_in(value);
      named.insert(named.end(), paths.begin(), paths.end());
    }
    MountTable table;
    for (const auto& path : named) {
      if (is_safe_to_cover(path)) {
        table.add({Mount::Kind::provided, path, canonical_or_empty(path)});
      }
    }
    mount_workspace(workspace, workspace.root(), table);
    files.mount_home_and_tmp(table);
    mounts_ = table.arrange();
    environment_.merge(PrivateFiles::variables());
  }

  const Environment& environment() const override { return environment_; }

  Command wrap(const std::string& script, const Environment& environment,
               const std::vector<Mount>& extra) const override {
    auto mounts = mounts_;
    mounts.insert(mounts.end(), extra.begin(), extra.end());
    return in_container(sandbox_, mounts, directory_, pack_script(script, environment));
  }

 private:
  // The image's own folders, such as npm's `nodedir` of /usr, are not to be replaced by the host's.
  static bool is_safe_to_cover(const fs::path& path) {
    std::error_code error;
    if (fs::is_regular_file(path, error)) return true;
    return !is_among(std::next(path.begin())->string(), "usr etc lib lib64 bin sbin");
  }

  Sandbox sandbox_;
  std::string directory_;
  std::vector<Mount> mounts_;
  Environment environment_;
};

}  // namespace

std::unique_ptr<Enclosure> make_container(const Sandbox& sandbox, const Workspace& workspace) {
  return std::make_unique<Container>(sandbox, workspace);
}

Command container_trial(const Sandbox& sandbox, const std::string& script) {
  return in_container(sandbox, {}, "/", script);
}

}  // namespace rook::app
