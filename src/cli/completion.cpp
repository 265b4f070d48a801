#include <fmt/format.h>

#include <map>
#include <memory>

#include "commands.h"
#include "completion/choices.h"
#include "rook/support/text.h"
#include "terminal.h"

// Each shell's script hands the line to `rook complete-line`, so none knows a command or a flag.
namespace rook::cli {
namespace {

constexpr std::string_view bash_script =
#include "embedded/rook.bash.inc"
    ;
constexpr std::string_view zsh_script =
#include "embedded/rook.zsh.inc"
    ;
constexpr std::string_view fish_script =
#include "embedded/rook.fish.inc"
    ;

// The last is the one being typed, which may be empty or have a quote still open.
Words words_so_far(const std::string& line) {
  for (const char* closing : {"", "'", "\""}) {
    std::optional<Words> words = split_words(line + "_" + closing);
    if (!words || words->empty() || !words->back().ends_with('_')) continue;
    words->back().pop_back();
    return *words;
  }
  return {};
}

// Prints ":files", ":folders", or lines of a word, a tab and its help.
void print_choices(const std::string& line) {
  Words words = words_so_far(line);
  if (words.size() < 2) return;
  Words before;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const std::size_t equals = word->starts_with("--") ? word->find('=') : std::string::npos;
    before.push_back(word->substr(0, equals));
    if (equals != std::string::npos) before.push_back(word->substr(equals + 1));
  }
  const std::string partial = before.back();
  before.pop_back();

  Arguments unused;
  const Choices choices = choices_after(all_commands(unused), before, partial);
  if (choices.paths == Choices::Paths::all) print(":files\n");
  if (choices.paths == Choices::Paths::folders) print(":folders\n");
  for (const Candidate& choice : choices.words) {
    print(fmt::format("{}\t{}\n", choice.word, choice.help));
  }
}

}  // namespace

Command completion_command(Arguments& /*arguments*/) {
  const auto shell = std::make_shared<std::string>();
  const auto print_script = [shell] {
    const std::map<std::string, std::string_view> scripts{
        {"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
    print(scripts.at(*shell));
    return 0;
  };
  return {.name = "completion",
          .summary = "Print the script that makes a shell complete rook's commands",
          .footer =
              "An installed rook has them in place.\n\n"
              "Example:\n  source <(rook completion bash)",
          .options = {choice_option("SHELL", "", "bash, zsh or fish", {"bash", "zsh", "fish"},
                                    *shell, Option::Use::required)},
          .run = print_script};
}

Command complete_line_command(Arguments& /*arguments*/) {
  const auto line = std::make_shared<std::string>();
  const auto run = [line] {
    print_choices(*line);
    return 0;
  };
  return {.name = "complete-line",
          .options = {text_option("LINE", "", "What is typed, up to the cursor", *line)},
          .run = run};
}

}  // namespace rook::cli
