#include "enclosure.h"
#include "host_view.h"
#include "variables.h"

namespace rook::app {
namespace {

using Words = std::vector<std::string>;

Words bind_arguments(const Mount& mount) {
  switch (mount.kind) {
    case Mount::Kind::link:
      return {"--symlink", mount.source, mount.target};
    case Mount::Kind::hidden:
      return {"--tmpfs", mount.target};
    case Mount::Kind::writable:
      return {"--bind", mount.source, mount.target};
    case Mount::Kind::shown:
      // The user may remove a toolchain while rook runs.
      return {"--ro-bind-try", mount.source, mount.target};
    default:
      return {"--ro-bind", mount.source, mount.target};
  }
}

// There is no --new-session: a Process has no terminal to protect, and its signals to the process
// group are to reach the app.
Command in_bubblewrap(const std::string& program, const std::vector<Mount>& mounts,
                      const std::string& directory, const std::string& packed_script) {
  Words words{program, "--unshare-all", "--share-net", "--cap-drop", "ALL", "--die-with-parent"};
  words.insert(words.end(), {"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/var/tmp"});
  for (const auto& mount : mounts) {
    const auto arguments = bind_arguments(mount);
    words.insert(words.end(), arguments.begin(), arguments.end());
  }
  words.insert(words.end(), {"--remount-ro", "/", "--chdir", directory});
  words.insert(words.end(), {"/bin/sh", "-c", run_packed_script});
  return {exec_line(words), "/", {{script_variable, packed_script}}};
}

class Bubblewrap final : public Enclosure {
 public:
  Bubblewrap(const Sandbox& sandbox, const Workspace& workspace)
      : program_(sandbox.program), directory_(workspace.root()) {
    const UserFiles user(current_environment());
    PrivateFiles files(workspace.sandbox_folder() / "bwrap", user);
    Toolchains toolchains = find_toolchains(user, workspace.repo());
    mounts_ = host_view(workspace, user, toolchains, files);
    environment_ = PrivateFiles::variables();
    environment_.merge(toolchains.variables);
    environment_.merge(toolchain_variables(user.environment()));
    environment_.merge(portable_variables(user.environment()));
  }

  const Environment& environment() const override { return environment_; }

  Command wrap(const std::string& script, const Environment& environment,
               const std::vector<Mount>& extra) const override {
    auto mounts = mounts_;
    mounts.insert(mounts.end(), extra.begin(), extra.end());
    return in_bubblewrap(program_, mounts, directory_, pack_script(script, environment));
  }

 private:
  std::string program_;
  std::string directory_;
  std::vector<Mount> mounts_;
  Environment environment_;
};

}  // namespace

std::unique_ptr<Enclosure> make_bubblewrap(const Sandbox& sandbox, const Workspace& workspace) {
  return std::make_unique<Bubblewrap>(sandbox, workspace);
}

Command bubblewrap_trial(const std::string& program) {
  MountTable table;
  show_system(table);
  return in_bubblewrap(program, table.arrange(), "/", "true");
}

}  // namespace rook::app
