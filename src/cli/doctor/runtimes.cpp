#include <fmt/format.h>

#include <array>
#include <sstream>

#include "doctor/checkup.h"
#include "rook/app/sandbox.h"

namespace rook::cli {
namespace {

struct Runtime {
  const char* subject;
  const char* trial;  // A command that prints its version.
  const char* purpose;
  const char* package;
};

constexpr std::array<Runtime, 9> known_runtimes{{
    {"git", "git --version", "remote repos and --pr", "git"},
    {"python3", "python3 --version", "Python apps, rook scan and most regression tests", "python3"},
    {"venv", "python3 -c 'import venv, ensurepip; print(ensurepip.version())'",
     "the packages of Python apps", "python3-venv"},
    {"node", "node --version", "Node.js apps", "nodejs"},
    {"npm", "npm --version", "the packages of Node.js apps", "npm"},
    {"go", "go version", "Go apps", "golang-go"},
    {"java", "java -version", "Java apps", "default-jdk-headless"},
    {"mvn", "mvn --version", "Maven projects with no wrapper", "maven"},
    {"gradle", "gradle --version", "Gradle projects with no wrapper", "gradle"},
}};

// "1.22.0" of "go version go1.22.0 linux/amd64". No more is shown: Java prints its options.
std::string version_among(std::istream& words) {
  for (std::string word; words >> word;) {
    word.erase(0, word.find_first_not_of("\"vgo"));
    word.erase(std::min(word.size(), word.find_first_not_of("0123456789.")));
    if (word.find('.') != std::string::npos && !word.starts_with('.')) return word;
  }
  return "found";
}

Symptom try_runtime(const Runtime& runtime) {
  constexpr std::chrono::seconds patience(30);
  constexpr int not_on_path = 100;
  const std::string_view trial = runtime.trial;
  const std::string script = fmt::format("command -v {} || exit {}; exec {}",
                                         trial.substr(0, trial.find(' ')), not_on_path, trial);
  const CommandResult result =
      run_command({script, "/", app::without_credentials(current_environment())}, patience);

  std::istringstream output(result.output);
  std::string path;
  std::getline(output, path);
  if (result.exit_code == 0) {
    return {.subject = runtime.subject,
            .detail = fmt::format("{}, {}", version_among(output), path)};
  }
  return {runtime.subject, Symptom::State::lacking,
          result.exit_code == not_on_path ? "not on PATH" : fmt::format("`{}` fails", trial),
          fmt::format("For {}: apt install {}", runtime.purpose, runtime.package)};
}

}  // namespace

Checkup check_runtimes() {
  Checkup checkup{.conclusion = "An app needs only those of its language; in a container, none."};
  for (const Runtime& runtime : known_runtimes) {
    checkup.symptoms.push_back(try_runtime(runtime));
  }
  return checkup;
}

}  // namespace rook::cli
