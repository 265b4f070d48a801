#include "session/session.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "commands.h"
#include "failures.h"
#include "rook/app/workspace.h"
#include "rook/support/interrupt.h"
#include "rook/support/process.h"
#include "rook/support/text.h"
#include "session/completion.h"
#include "session/help.h"
#include "session/line_editor.h"
#include "session/overview.h"
#include "terminal.h"

namespace rook::cli {
namespace {

class Session {
 public:
  explicit Session(std::string program)
      : program_(std::move(program)),
        commands_(session_commands(unused_arguments_)),
        editor_("rook> ", app::rook_home() / "history",
                [this](const Words& before, const std::string& partial) {
                  return completions(without_program(before), partial);
                }) {}

  int run() {
    carry_out("status");
    print("\nType `run` to search for bugs, `help` for the commands, or `exit`.\n");
    while (resume_after_interrupt()) {
      if (is_over_) return 0;
      try {
        const auto line = read_line();
        if (line) carry_out(*line);
      } catch (const Interrupted&) {
        print("\n");
      }
    }
    return not_done;
  }

 private:
  std::optional<std::string> read_line() {
    if (std::exchange(has_printed_, false)) print("\n");
    auto line = editor_.read();
    if (!line) {
      print("\n");
      is_over_ = true;
    }
    return line;
  }

  // So that a command which rook suggested can be pasted as it is.
  Words without_program(Words words) const {
    if (!words.empty() && (words.front() == "rook" || words.front() == program_)) {
      words.erase(words.begin());
    }
    return words;
  }

  void carry_out(const std::string& line) {
    const Environment environment = current_environment();
    reporting_failures([&] {
      const auto words = split_words(line);
      has_printed_ = !words || !words->empty();
      if (!words) throw Error("a quote is not closed");
      if (!words->empty()) dispatch(without_program(*words));
      return 0;
    });
    // `serve` takes its secrets out of the environment, and may be started again.
    for (const auto& [name, value] : environment)
      ::setenv(name.c_str(), value.c_str(), 0);
  }

  void dispatch(Words words) {
    const auto is_help_flag = [](const std::string& word) {
      return word == "--help" || word == "-h";
    };
    if (words.empty() || std::ranges::any_of(words, is_help_flag)) {
      std::erase_if(words, is_help_flag);
      show_help(words);
    } else if (words.front() == "help" || words.front() == "?") {
      show_help({words.begin() + 1, words.end()});
    } else if (words.front() == "exit" || words.front() == "quit") {
      is_over_ = true;
    } else if (words.front() == "status") {
      show_overview(program_);
    } else {
      if (!words.front().starts_with('-')) require_known(words.front());
      run_words(program_, std::move(words));
    }
  }

  void require_known(const std::string& word) const {
    Words names;
    for (const Command& command : commands_)
      names.push_back(command.name.substr(0, command.name.find(' ')));
    if (std::ranges::count(names, word) > 0) return;
    throw Error(fmt::format("unknown command '{}'", word),
                word == "git" ? "Run it in your shell; Ctrl-Z takes you there, and `fg` back."
                              : suggest(word, names));
  }

  void show_help(const Words& topic) const {
    const auto style = report::Style::for_descriptor(STDOUT_FILENO);
    if (!topic.empty()) require_known(topic.front());
    const Command* command = find_command(commands_, topic);
    print(command != nullptr ? render_usage(*command, style) : render_commands(commands_, style));
  }

  std::string program_;
  Arguments unused_arguments_;  // Each command is run with its own.
  std::vector<Command> commands_;
  LineEditor editor_;
  bool has_printed_ = false;
  bool is_over_ = false;
};

}  // namespace

bool can_hold_session() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
}

int run_session(const std::string& program) {
  return Session(program).run();
}

}  // namespace rook::cli
