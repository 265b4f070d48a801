#include <fmt/format.h>

#include <memory>
#include <sstream>

#include "commands.h"
#include "rook/support/files.h"

// The man page, which the build has rook write from its own table of commands.
namespace rook::cli {
namespace {

constexpr std::string_view manual_frame =
#include "embedded/rook.1.in.inc"
    ;

// One line of input that roff shows as it is.
std::string roff_line(std::string_view text) {
  std::string line = "\\&";
  for (const char symbol : text) {
    switch (symbol) {
      case '\\':
        line += "\\e";
        break;
      case '-':
        line += "\\-";
        break;
      case '\'':
        line += "\\(aq";
        break;
      case '`':
        line += "\\(ga";
        break;
      case '~':
        line += "\\(ti";
        break;
      default:
        line += symbol;
    }
  }
  return line + '\n';
}

// A line that is indented is an example, and keeps its shape.
std::string roff_footer(const std::string& footer) {
  std::string text = ".PP\n";
  std::istringstream lines(footer);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty()) {
      text += ".PP\n";
    } else if (line.starts_with(' ')) {
      text += ".EX\n" + roff_line(line) + ".EE\n";
    } else {
      text += roff_line(line);
    }
  }
  return text;
}

std::string roff_command(const Command& command) {
  std::string text = ".SS\n" + roff_line("rook " + synopsis(command));
  text += roff_line(command.summary + '.');
  for (const Option& option : command.options) {
    if (option.use == Option::Use::hidden) continue;
    text += ".TP\n.B " + roff_line(option.label()) + roff_line(option.help + '.');
  }
  return command.footer.empty() ? text : text + roff_footer(command.footer);
}

std::string render_manual() {
  Arguments unused;
  std::string commands;
  for (const Command& command : all_commands(unused)) {
    if (!command.summary.empty()) commands += roff_command(command);
  }
  return fmt::format(manual_frame, fmt::arg("version", ROOK_VERSION),
                     fmt::arg("commands", commands));
}

}  // namespace

Command write_manual_command(Arguments& /*arguments*/) {
  const auto file = std::make_shared<std::filesystem::path>();
  const auto run = [file] {
    write_file(*file, render_manual());
    return 0;
  };
  return {.name = "write-manual",
          .options = {text_option("FILE", "", "Where it goes", *file, Option::Use::required)},
          .run = run};
}

}  // namespace rook::cli
