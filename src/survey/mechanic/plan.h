#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/apps.h"
#include "rook/model/draft.h"

namespace rook::survey {

using Variables = model::Named<std::string>;

// One command that may start the app.
struct Launch {
  std::string command;
  Variables variables;  // Shell words.
  std::string edit;     // Of the workspace's copy, for an app whose port is built in.
  std::string remark;

  bool operator==(const Launch&) const = default;
};

// How to run an app, in parts that a failed try can change. Commands are for `sh`, in `folder`.
struct Plan {
  App app;
  std::string folder;
  // Alternatives: the first is in use, and the others are for when it fails.
  std::vector<std::string> installs;
  std::vector<Launch> launches;

  std::vector<std::string> packages;  // Beyond those that the repo lists.
  std::string build;
  std::vector<std::string> preparations;  // Before each start: migrations and seeds.
  Variables variables;                    // Shell words, which may use $PORT and $ROOK_DATA_DIR.
  Variables env;                          // Plain text.
  std::vector<std::string> python_path;
  bool runs_in_copy = false;  // Of the project, in the instance's data folder.
  std::string ready = "/";
  std::string test;
  std::string image;
  std::optional<int> start_timeout_s;
  std::vector<std::string> remarks;

  bool sets(const std::string& variable) const;
};

// The `app` section, without `openapi`.
model::DraftApp render(const Plan& plan);

// One word for `sh`, in quotes only if it needs them.
std::string quote(const std::string& word);
// A file of the plan's folder, as an argument that no program takes for an option.
std::string file_argument(const Plan& plan, const std::string& name);
// A shell word for a file in the instance's data folder.
std::string in_data_folder(const std::string& name);
// For a step that would undo the app's data if it ran again after a `restart` fault.
std::string only_at_first_start(const std::string& command);

}  // namespace rook::survey
