#include "session/completion.h"

#include <algorithm>
#include <filesystem>

#include "commands.h"
#include "rook/evidence/store.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/text.h"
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

Words counterexample_ids(const pipeline::ProjectOptions& project) {
  Words ids;
  for (const fs::path& file : evidence::Store(project.repo).files())
    ids.push_back(file.stem());
  return ids;
}

Words rule_ids(const pipeline::ProjectOptions& project) {
  Words ids;
  for (const model::Rule& rule : pipeline::load_project_model(project).rules)
    ids.push_back(rule.id);
  return ids;
}

// The word after `before` in each command's name: "merge" after "report".
Words next_in_names(const std::vector<Command>& commands, const Words& before) {
  std::string typed;
  for (const std::string& word : before)
    typed += word + ' ';
  Words found;
  for (const Command& command : commands) {
    if (command.summary.empty() || !command.name.starts_with(typed)) continue;
    const std::string rest = command.name.substr(typed.size());
    found.push_back(rest.substr(0, rest.find(' ')));
  }
  return found;
}

// What has been typed of one command.
class Line {
 public:
  Line(const Command& command, const Words& words) : command_(command) {
    const auto name_size = std::ranges::count(command.name, ' ') + 1;
    for (auto word = words.begin() + name_size; word != words.end(); ++word)
      take(*word);
  }

  Words choices(const std::string& partial) const {
    if (awaiting_value_ != nullptr) return values(*awaiting_value_, partial);
    const Option* positional = next_positional();
    if (positional != nullptr && !partial.starts_with('-')) return values(*positional, partial);
    Words names;
    for (const Option& option : command_.options) {
      if (!option.is_positional() && option.use != Option::Use::hidden)
        names.push_back(option.name);
    }
    return names;
  }

 private:
  void take(const std::string& word) {
    if (awaiting_value_ == nullptr && word.starts_with('-')) {
      const auto option = std::ranges::find(command_.options, word, &Option::name);
      if (option != command_.options.end() && !option->type.empty()) awaiting_value_ = &*option;
      return;
    }
    const Option* option = awaiting_value_ != nullptr ? awaiting_value_ : next_positional();
    if (std::exchange(awaiting_value_, nullptr) == nullptr) ++positionals_;
    if (option == nullptr) return;
    if (option->name == "repo" || option->name == "--repo") project_.repo = word;
    if (option->name == "--model") project_.model = word;
  }

  const Option* next_positional() const {
    std::size_t skipped = 0;
    for (const Option& option : command_.options) {
      if (!option.is_positional()) continue;
      if (skipped++ == positionals_ || option.use == Option::Use::repeated) return &option;
    }
    return nullptr;
  }

  Words values(const Option& option, const std::string& partial) const {
    const bool looks_like_path = partial.find('/') != std::string::npos;
    if (option.name == "CX" && !looks_like_path) return counterexample_ids(project_);
    if (option.name == "--rule") return rule_ids(project_);
    if (option.type == "DIR" || option.name == "repo") return paths(partial, true);
    if (option.type == "FILE" || option.is_positional()) return paths(partial, false);
    return {};
  }

  const Command& command_;
  const Option* awaiting_value_ = nullptr;
  std::size_t positionals_ = 0;
  pipeline::ProjectOptions project_;
};

}  // namespace

Words completions(Words before, const std::string& partial) {
  Arguments unused;
  const std::vector<Command> commands = session_commands(unused);
  const bool asks_for_help = !before.empty() && before.front() == "help";
  if (asks_for_help) before.erase(before.begin());

  const Command* command = find_command(commands, before);
  Words choices = command == nullptr || asks_for_help ? next_in_names(commands, before)
                                                      : Line(*command, before).choices(partial);
  std::erase_if(choices, [&](const std::string& choice) {
    return !choice.starts_with(partial) || printable(choice) != choice ||
           choice.find_first_of("\n\t") != std::string::npos;
  });
  std::ranges::sort(choices);
  choices.erase(std::unique(choices.begin(), choices.end()), choices.end());
  return choices;
}

}  // namespace rook::cli
