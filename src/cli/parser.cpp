#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "commands.h"
#include "rook/support/error.h"
#include "rook/support/text.h"

// The one file that includes CLI11, which is slow to compile.
namespace rook::cli {
namespace {

using Use = Option::Use;

void add_option(CLI::App& parser, const Option& option) {
  CLI::Option* added = nullptr;
  if (option.use == Use::repeated) {
    const auto set_each = [&option](const std::vector<std::string>& texts) {
      std::ranges::for_each(texts, option.set);
    };
    added =
        parser.add_option_function<std::vector<std::string>>(option.name, set_each, option.help)
            ->allow_extra_args(option.is_positional());
  } else if (option.type.empty() && !option.is_positional()) {
    added = parser.add_flag_callback(
        option.name, [&option] { option.set(""); }, option.help);
  } else {
    added = parser.add_option_function<std::string>(option.name, option.set, option.help);
  }
  added->type_name(option.type);
  if (option.use == Use::required) added->required();
  if (option.use == Use::hidden) added->group("");
}

CLI::App* add_command(CLI::App& top, const Command& command) {
  CLI::App* parent = &top;
  const auto space = command.name.find(' ');
  if (space != std::string::npos) {
    parent = top.add_subcommand(command.name.substr(0, space), command.summary);
    parent->require_subcommand(1);
  }
  const std::string last_word = command.name.substr(space == std::string::npos ? 0 : space + 1);
  CLI::App* parser = parent->add_subcommand(last_word, command.summary)->footer(command.footer);
  if (command.summary.empty()) parser->group("");
  for (const Option& option : command.options) {
    add_option(*parser, option);
  }
  return parser;
}

void check_command_name(const std::vector<Command>& commands, const std::string& word) {
  if (word.starts_with('-')) return;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    const std::string name = command.name.substr(0, command.name.find(' '));
    if (name == word) return;
    if (!command.summary.empty()) names.push_back(name);
  }
  throw Error(fmt::format("unknown command '{}'", word), suggest(word, names));
}

// An expression may start with a minus or look like a list, which CLI11 would take apart.
void protect_expression(Command& eval, std::vector<std::string>& words) {
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const bool is_flag = *word == "--" || *word == "-h" || *word == "--help" || *word == "--data" ||
                         word->starts_with("--data=");
    if (is_flag || *(word - 1) == "--data") continue;
    Option& expression = eval.options.front();
    expression.set(std::exchange(*word, "EXPR"));
    expression.set = [](const std::string& /*placeholder*/) {};
    return;
  }
}

// Newer versions of CLI11 put the command's name before one of their messages.
std::string message_of(const CLI::ParseError& error) {
  const std::string message = error.what();
  const auto start = message.find("The following argument");
  const bool is_about_extras = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr;
  return is_about_extras && start != std::string::npos ? message.substr(start) : message;
}

// Newer versions of CLI11 would reflow a footer, and take the indent off its examples.
void keep_footers_as_written(auto& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    formatter.enable_footer_formatting(false);
  }
}

}  // namespace

int run_words(const std::string& program, std::vector<std::string> words) {
  Arguments arguments{.program = program};
  std::vector<Command> commands = all_commands(arguments);
  if (!words.empty()) check_command_name(commands, words.front());
  if (!words.empty() && words.front() == "eval") {
    protect_expression(*std::ranges::find(commands, "eval", &Command::name), words);
  }

  CLI::App top{"rook finds business-logic bugs in HTTP apps, and proves them.", "rook"};
  keep_footers_as_written(*top.get_formatter());
  top.set_version_flag("--version", "rook " ROOK_VERSION);
  top.require_subcommand(0, 1);
  std::vector<CLI::App*> parsers;
  parsers.reserve(commands.size());
  for (const Command& command : commands) {
    parsers.push_back(add_command(top, command));
  }
  top.footer(
      "Example:\n  rook run path/to/repo\n\n`rook COMMAND --help` says more. In a terminal, `rook` "
      "alone opens a session.");
  try {
    std::ranges::reverse(words);
    top.parse(words);
  } catch (const CLI::Success& request) {
    return top.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = top.get_subcommands();
    const std::string command = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    throw Error(message_of(error), fmt::format("See `rook {}--help`.", command));
  }
  for (std::size_t at = 0; at < commands.size(); ++at) {
    if (parsers[at]->parsed()) return commands[at].run();
  }
  return top.exit(CLI::CallForHelp());
}

}  // namespace rook::cli
