#include "session/completion.h"

#include <algorithm>
#include <filesystem>

#include "completion/choices.h"
#include "session/help.h"

namespace rook::cli {
namespace {

namespace fs = std::filesystem;

Words paths(const std::string& partial, bool only_folders) {
  const std::string folder = partial.substr(0, partial.rfind('/') + 1);
  const bool wants_hidden = partial.substr(folder.size()).starts_with('.');
  Words found;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    const bool is_folder = entry->is_directory(ignored);
    if ((name.starts_with('.') && !wants_hidden) || (only_folders && !is_folder)) continue;
    found.push_back(folder + name + (is_folder ? "/" : ""));
  }
  return found;
}

}  // namespace

Words completions(Words before, const std::string& partial) {
  Arguments unused;
  const std::vector<Command> commands = session_commands(unused);
  const bool asks_for_help = !before.empty() && before.front() == "help";
  if (asks_for_help) before.erase(before.begin());

  // `help` takes a command's name, and nothing after it.
  if (asks_for_help && find_command(commands, before) != nullptr) return {};

  const Choices next = choices_after(commands, before, partial);
  Words choices;
  if (next.paths != Choices::Paths::none) {
    choices = paths(partial, next.paths == Choices::Paths::folders);
    std::erase_if(choices, [&](const std::string& path) { return !can_offer(path, partial); });
  }
  for (const Candidate& choice : next.words)
    choices.push_back(choice.word);
  std::ranges::sort(choices);
  choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
  return choices;
}

}  // namespace rook::cli
