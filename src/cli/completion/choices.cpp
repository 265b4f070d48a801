#include "completion/choices.h"

#include <algorithm>
#include <utility>

#include "rook/evidence/store.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/text.h"

namespace rook::cli {
namespace {

Choices counterexample_choices(const pipeline::ProjectOptions& project) {
  Choices ids;
  for (const std::filesystem::path& file : evidence::Store(project.repo).files())
    ids.words.push_back({file.stem()});
  return ids;
}

Choices rule_choices(const pipeline::ProjectOptions& project) {
  Choices ids;
  for (const model::Rule& rule : pipeline::load_project_model(project).rules)
    ids.words.push_back({rule.id});
  return ids;
}

// The word after `before` in each command's name: "merge" after "report".
Choices next_in_names(const std::vector<Command>& commands, const Words& before) {
  std::string typed;
  for (const std::string& word : before)
    typed += word + ' ';
  Choices found;
  for (const Command& command : commands) {
    if (command.summary.empty() || !command.name.starts_with(typed)) continue;
    const std::string rest = command.name.substr(typed.size());
    found.words.push_back({rest.substr(0, rest.find(' ')), command.summary});
  }
  return found;
}

// What has been typed of one command.
class TypedCommand {
 public:
  TypedCommand(const Command& command, const Words& words) : command_(command) {
    const auto name_size = std::ranges::count(command.name, ' ') + 1;
    for (auto word = words.begin() + name_size; word != words.end(); ++word)
      take(*word);
  }

  Choices choices(const std::string& partial) const {
    if (awaiting_value_ != nullptr) return values(*awaiting_value_, partial);
    const Option* positional = next_positional();
    if (positional != nullptr && !partial.starts_with('-')) return values(*positional, partial);
    Choices names;
    for (const Option& option : command_.options) {
      if (!option.is_positional() && option.use != Option::Use::hidden)
        names.words.push_back({option.name, option.help});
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

  Choices values(const Option& option, const std::string& partial) const {
    const bool looks_like_path = partial.find('/') != std::string::npos;
    if (option.name == "CX" && !looks_like_path) return counterexample_choices(project_);
    if (option.name == "--rule") return rule_choices(project_);
    if (option.type == "DIR" || option.name == "repo") return {.paths = Choices::Paths::folders};
    Choices known;
    for (const std::string& word : option.choices)
      known.words.push_back({word});
    const bool is_path = option.type == "FILE" || option.is_positional();
    if (known.words.empty() && is_path) known.paths = Choices::Paths::all;
    return known;
  }

  const Command& command_;
  const Option* awaiting_value_ = nullptr;
  std::size_t positionals_ = 0;
  pipeline::ProjectOptions project_;
};

}  // namespace

Choices choices_after(const std::vector<Command>& commands, const Words& before,
                      const std::string& partial) {
  const Command* command = find_command(commands, before);
  Choices choices = command == nullptr ? next_in_names(commands, before)
                                       : TypedCommand(*command, before).choices(partial);
  std::erase_if(choices.words,
                [&](const Candidate& choice) { return !can_offer(choice.word, partial); });
  return choices;
}

bool can_offer(const std::string& word, const std::string& partial) {
  return word.starts_with(partial) && printable(word) == word &&
         word.find_first_of("\n\t") == std::string::npos;
}

}  // namespace rook::cli
