#include "session/help.h"

#include <fmt/format.h>

#include <algorithm>

#include "commands.h"
#include "layout.h"

namespace rook::cli {
namespace {

using report::Tone;

std::string synopsis(const Command& command) {
  std::string text = command.name;
  bool has_options = false;
  for (const Option& option : command.options) {
    if (!option.is_positional() && option.use != Option::Use::required) {
      has_options = true;
    } else if (option.use == Option::Use::required) {
      text += ' ' + option.name + (option.is_positional() ? "" : ' ' + option.type);
    } else {
      text += fmt::format(" [{}{}]", option.name, option.use == Option::Use::repeated ? "..." : "");
    }
  }
  return has_options ? text + " [options]" : text;
}

}  // namespace

std::vector<Command> session_commands(Arguments& arguments) {
  std::vector<Command> commands = all_commands(arguments);
  std::erase_if(commands, [](const Command& command) { return command.summary.empty(); });
  commands.push_back({.name = "status", .summary = "Show the app, its rules and its findings"});
  commands.push_back({.name = "help", .summary = "List the commands, or explain one: help run"});
  commands.push_back({.name = "exit", .summary = "End the session, as Ctrl-D does"});
  return commands;
}

const Command* find_command(const std::vector<Command>& commands, const Words& words) {
  const auto is_named = [&](const Command& command) {
    const bool has_two_words = command.name.find(' ') != std::string::npos;
    if (has_two_words) return words.size() > 1 && command.name == words[0] + ' ' + words[1];
    return !words.empty() && command.name == words[0];
  };
  const auto found = std::ranges::find_if(commands, is_named);
  return found != commands.end() ? &*found : nullptr;
}

std::string render_commands(const std::vector<Command>& commands, const report::Style& style) {
  std::vector<Row> rows;
  for (const Command& command : commands)
    rows.push_back({style(Tone::accent, command.name), command.summary});
  return as_table(rows, terminal_width()) +
         "\nTab completes, Up recalls, Ctrl-R searches, and Ctrl-C stops a command.\n";
}

std::string render_usage(const Command& command, const report::Style& style) {
  std::vector<Row> rows;
  for (const Option& option : command.options) {
    if (option.use == Option::Use::hidden) continue;
    const bool shows_type = !option.is_positional() && !option.type.empty();
    rows.push_back(
        {style(Tone::accent, option.name) + (shows_type ? ' ' + option.type : ""), option.help});
  }
  std::string text =
      fmt::format("{}\n{}\n", style(Tone::strong, synopsis(command)), command.summary);
  if (!rows.empty()) text += '\n' + as_table(rows, terminal_width());
  if (!command.footer.empty()) text += fmt::format("\n{}\n", command.footer);
  return text;
}

}  // namespace rook::cli
