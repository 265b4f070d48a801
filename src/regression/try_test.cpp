#include <unistd.h>

#include <chrono>

#include "commands.h"
#include "rook/support/files.h"

namespace rook::regression {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes time_limit{10};

// Where the helper writes "started", and then "held" or "broken". A runner's exit code and output
// do not tell the rule's own assertion from any other failure.
class VerdictFile {
 public:
  VerdictFile() : path_(fs::temp_directory_path() / "rook-verdict-XXXXXX") {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) throw Error("cannot create " + path_, "check that TMPDIR is writable");
    close(descriptor);
  }
  ~VerdictFile() { unlink(path_.c_str()); }
  VerdictFile(const VerdictFile&) = delete;
  VerdictFile& operator=(const VerdictFile&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

Environment environment_for(const Environment& given, const VerdictFile& verdict) {
  Environment environment = current_environment();
  environment.erase("ROOK_BASE_URL");
  for (const auto& [name, value] : given) {
    environment[name] = value;
  }
  environment["ROOK_VERDICT_FILE"] = verdict.path();
  environment["PYTHONDONTWRITEBYTECODE"] = "1";
  environment["PYTEST_ADDOPTS"] = "-p no:cacheprovider";
  return environment;
}

}  // namespace

Trial try_test(const model::Model& model, const Test& test, const fs::path& root,
               const Environment& environment) {
  Trial trial{.result = Trial::Result::errored};
  for (const std::string& command : test_commands(model, test.runner, test.test.name)) {
    const VerdictFile verdict_file;
    const CommandResult run =
        run_command({command, root, environment_for(environment, verdict_file)}, time_limit);
    trial.command = command;
    trial.output = run.output;
    if (!run.exit_code) {
      trial.output += "\nThe test did not end in time.\n";
      break;
    }
    const std::string verdict = read_file(verdict_file.path());
    if (verdict == "broken" && run.exit_code != 0)
      trial.result = Trial::Result::failed_on_assertion;
    if (verdict == "held" && run.exit_code == 0) trial.result = Trial::Result::passed;
    // Anything else is the runner's trouble and not the test's, so the next command may do better.
    if (trial.result != Trial::Result::errored || verdict == "started") break;
  }
  return trial;
}

}  // namespace rook::regression
