#include "enclosure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "private_files.h"
#include "virtualenv.h"

namespace rook::app {
namespace {

class NoEnclosure final : public Enclosure {
 public:
  explicit NoEnclosure(const Workspace& workspace)
      : directory_(workspace.root()),
        environment_(with_moved_paths(without_credentials(current_environment()), workspace.repo(),
                                      workspace.root())) {}

  const Environment& environment() const override { return environment_; }

  Command wrap(const std::string& script, const Environment& environment,
               const std::vector<Mount>& /*extra*/) const override {
    return {script, directory_, environment};
  }

 private:
  std::filesystem::path directory_;
  Environment environment_;
};

bool is_shell_name(const std::string& name) {
  const auto is_allowed = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, is_allowed);
}

}  // namespace

std::unique_ptr<Enclosure> make_enclosure(const Sandbox& sandbox, const Workspace& workspace) {
  switch (sandbox.kind) {
    case Sandbox::Kind::bwrap:
      return make_bubblewrap(sandbox, workspace);
    case Sandbox::Kind::docker:
      return make_container(sandbox, workspace);
    default:
      return std::make_unique<NoEnclosure>(workspace);
  }
}

std::string sandbox_advice(const Sandbox& sandbox) {
  if (sandbox.kind == Sandbox::Kind::none) return {};
  return fmt::format(
      "\nIt ran in the {} sandbox, with none of your files, variables or Docker, and could write "
      "only to its copy of the repo, $HOME and /tmp. If you trust it, there is --sandbox none.",
      to_string(sandbox.kind));
}

void mount_workspace(const Workspace& workspace, const std::filesystem::path& place,
                     MountTable& table) {
  table.add({Mount::Kind::writable, place, workspace.root()});
  table.add({Mount::Kind::hidden, place / workspace.run_folder().filename(), {}});
}

std::string pack_script(const std::string& script, const Environment& environment) {
  // What set-up installs comes first. An image's PATH is known only inside.
  constexpr std::string_view extend_path =
      "export PATH=\"{0}/.local/bin:{0}/go/bin:{0}/.cargo/bin:$PATH\"\n";
  std::string packed = fmt::format("unset {}\n", script_variable);
  std::vector<std::string> odd_variables;
  for (const auto& [name, value] : environment) {
    if (is_shell_name(name)) {
      packed += fmt::format("export {}={}\n", name, shell_quote(value));
    } else {
      odd_variables.push_back(fmt::format("{}={}", name, value));
    }
  }
  packed += fmt::format(extend_path, sandbox_home);
  if (odd_variables.empty()) return packed + "eval " + shell_quote(script);

  std::vector<std::string> words{"env", "--"};
  words.insert(words.end(), odd_variables.begin(), odd_variables.end());
  words.insert(words.end(), {"/bin/sh", "-c", script});
  return packed + exec_line(words);
}

std::string exec_line(const std::vector<std::string>& words) {
  std::string line = "exec";
  for (const auto& word : words) {
    line += " " + shell_quote(word);
  }
  return line;
}

}  // namespace rook::app
