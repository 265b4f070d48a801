#include "commands.h"

#include <algorithm>
#include <filesystem>

#include "words.h"

namespace rook::regression {
namespace {

constexpr std::string_view system_python = "python3";

// Nothing in it means anything to the shell.
bool is_plain_path(const std::string& word) {
  return word.find_first_of("$`\\{}*?[]<>#~=") == std::string::npos;
}

// The Python that the project's own test command uses.
std::string find_interpreter(const model::App& app) {
  const auto words = words_of(app.test);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!is_plain_path(*word)) continue;
    const std::string program = program_name(*word);
    const std::filesystem::path folder = std::filesystem::path(*word).parent_path();
    const bool runs_next = word + 1 != words.end() && word[1] == "run";
    if (runs_next && is_listed(program, "uv poetry pipenv pdm hatch")) return *word + " run python";
    if (program == "python") return *word;
    if (!folder.empty() && is_listed(program, "activate pytest")) return folder / "python";
  }
  return std::string(system_python);
}

}  // namespace

std::vector<std::string> words_of(const expr::Template& command) {
  return split_words(command.source(), " \t\n;&|()\"'");
}

std::string program_name(const std::string& word) {
  const std::string name = std::filesystem::path(word).filename();
  return name.substr(0, name.find_last_not_of("0123456789.") + 1);
}

std::vector<std::string> test_commands(const model::Model& model, Runner runner,
                                       const std::string& file_name) {
  const std::string file = " rook/regressions/" + file_name;
  if (runner == Runner::node) return {"node --test" + file};

  const std::string as_script = std::string(system_python) + file;
  if (runner == Runner::plain_python) return {as_script};
  const std::string module = runner == Runner::pytest ? " -m pytest" : " -m unittest";
  return {find_interpreter(model.app) + module + file, as_script};
}

}  // namespace rook::regression
