#include "session/help.h"

#include <fmt/format.h>

#include "commands.h"
#include "layout.h"

namespace rook::cli {

using report::Tone;

std::vector<Command> session_commands(Arguments& arguments) {
  std::vector<Command> commands = all_commands(arguments);
  std::erase_if(commands, [](const Command& command) { return command.summary.empty(); });
  commands.push_back({.name = "status", .summary = "Show the app, its rules and its findings"});
  commands.push_back({.name = "help", .summary = "List the commands, or explain one: help run"});
  commands.push_back({.name = "exit", .summary = "End the session, as Ctrl-D does"});
  return commands;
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
    rows.push_back({style(Tone::accent, option.label()), option.help});
  }
  std::string text =
      fmt::format("{}\n{}\n", style(Tone::strong, synopsis(command)), command.summary);
  if (!rows.empty()) text += '\n' + as_table(rows, terminal_width());
  if (!command.footer.empty()) text += fmt::format("\n{}\n", command.footer);
  return text;
}

}  // namespace rook::cli
