#pragma once

#include <vector>

#include "mounts.h"
#include "private_files.h"
#include "rook/app/workspace.h"
#include "toolchains.h"

namespace rook::app {

// The system's programs, libraries and settings.
void show_system(MountTable& table);

// All that an app sees when it runs with the host's own programs.
std::vector<Mount> host_view(const Workspace& workspace, const UserFiles& user,
                             const Toolchains& toolchains, PrivateFiles& files);

}  // namespace rook::app
