#include "rook/cli/cli.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <sstream>

#include "commands.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"
#include "rook/value/number.h"
#include "terminal.h"

// The command line's grammar. It is the one file that includes CLI11, which is slow to compile.
namespace rook::cli {
namespace {

constexpr int not_done = 2;

using Setter = std::function<void(const std::string&)>;

std::int64_t parse_integer(const std::string& flag, const std::string& text, std::int64_t low,
                           std::int64_t high) {
  const auto number = Number::parse(text);
  const auto integer = number ? number->to_int() : std::nullopt;
  if (!integer || *integer < low || *integer > high) {
    throw Error(
        fmt::format("{} takes a whole number from {} to {}, not '{}'", flag, low, high, text));
  }
  return *integer;
}

double parse_seconds(const std::string& text) {
  const auto number = Number::parse(text);
  if (!number || *number <= 0 || *number > 1'000'000'000) {
    throw Error(fmt::format("--seconds takes a number above 0, not '{}'", text));
  }
  return number->to_double();
}

pipeline::Shard parse_shard(const std::string& text) {
  pipeline::Shard shard;
  char slash = 0;
  std::istringstream parts(text);
  parts >> shard.number >> slash >> shard.count;
  if (!parts || !parts.eof() || slash != '/' || shard.number < 1 || shard.number > shard.count) {
    throw Error(fmt::format("--shard takes I/N with I from 1 to N, such as 2/4, not '{}'", text));
  }
  return shard;
}

void check_choice(const std::string& flag, const std::string& text,
                  const std::vector<std::string>& choices) {
  if (std::ranges::count(choices, text) > 0) return;
  throw Error(fmt::format("{} does not take '{}'", flag, text), suggest(text, choices));
}

class Grammar {
 public:
  Grammar() {
    app_.set_version_flag("--version", "rook " ROOK_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Example:\n  rook run path/to/repo\n\n`rook COMMAND --help` says more.");
    add_run();
    add_init();
    add_replay();
    add_verify();
    add_explain();
    add_check();
    add_eval();
  }

  int run(std::vector<std::string> words) {
    arguments_.program = words.front();
    words.erase(words.begin());
    check_command_name(words);
    protect_expression(words);
    try {
      std::ranges::reverse(words);
      app_.parse(words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const auto chosen = app_.get_subcommands();
      throw Error(error.what(),
                  fmt::format("See `rook {}--help`.",
                              chosen.empty() ? "" : chosen.front()->get_name() + " "));
    }
    for (const auto& [command, action] : commands_) {
      if (command->parsed()) return action(arguments_);
    }
    print(app_.help());
    return 0;
  }

 private:
  using Action = int (*)(const Arguments&);

  void check_command_name(const std::vector<std::string>& words) const {
    if (words.empty() || words.front().starts_with('-')) return;
    std::vector<std::string> names;
    for (const auto& [command, action] : commands_) {
      names.push_back(command->get_name());
    }
    if (std::ranges::count(names, words.front()) > 0) return;
    throw Error(fmt::format("unknown command '{}'", words.front()), suggest(words.front(), names));
  }

  // An expression may start with a minus or look like a list, which CLI11 would take apart.
  void protect_expression(std::vector<std::string>& words) {
    if (words.empty() || words.front() != "eval") return;
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
      const bool is_flag = *word == "--" || *word == "-h" || *word == "--help" ||
                           *word == "--data" || word->starts_with("--data=");
      if (is_flag || *(word - 1) == "--data") continue;
      arguments_.expression = std::exchange(*word, "EXPR");
      return;
    }
  }

  CLI::App& add_command(const char* name, const char* summary, const char* footer, Action action) {
    CLI::App* command = app_.add_subcommand(name, summary)->footer(footer);
    commands_.emplace_back(command, action);
    return *command;
  }

  static CLI::Option* add(CLI::App& command, const std::string& name, const char* type,
                          const char* help, const Setter& set) {
    return command.add_option_function<std::string>(name, set, help)->type_name(type);
  }

  template <typename Integer>
  static void add_integer(CLI::App& command, const std::string& name, const char* help,
                          std::optional<Integer>& target, std::int64_t low, std::int64_t high) {
    add(command, name, "N", help, [=, &target](const std::string& text) {
      target = static_cast<Integer>(parse_integer(name, text, low, high));
    });
  }

  void add_repo(CLI::App& command, const char* name) {
    add(command, name, "DIR", "The project's folder (default: the current one)",
        [this](const std::string& text) { arguments_.project.repo = text; });
  }

  void add_model(CLI::App& command) {
    add(command, "--model", "FILE", "The model (default: rook/rook.yaml in the project)",
        [this](const std::string& text) { arguments_.project.model = text; });
  }

  CLI::Option* add_counterexample(CLI::App& command) {
    add_repo(command, "--repo");
    return add(command, "CX", "", "A counterexample's id, such as cx_001, or its path",
               [this](const std::string& text) { arguments_.replay.counterexample = text; });
  }

  void add_app_options(CLI::App& command) {
    add_model(command);
    add(command, "--base-url", "URL", "Use the app that runs at this loopback address",
        [this](const std::string& text) { arguments_.project.base_url = text; });
    add(command, "--sandbox", "KIND", "docker, bwrap or none (default: the best that works here)",
        [this](const std::string& text) {
          check_choice("--sandbox", text, {"docker", "bwrap", "none"});
          arguments_.project.sandbox = text;
        });
    command.add_flag("--ci", arguments_.ci, "Plain lines, and report.json after a search");
  }

  void add_search_options(CLI::App& command) {
    pipeline::SearchOptions& search = arguments_.run.search;
    add_integer(command, "--seed", "Repeat a search (default: a new seed)", search.seed, 0,
                INT64_MAX);
    add_integer(command, "--sequences", "Stop after this many", search.sequences, 1, INT64_MAX);
    add(command, "--seconds", "N", "Stop after this long, not counting shrinking",
        [&search](const std::string& text) { search.seconds = parse_seconds(text); });
    add_integer(command, "--workers", "Sequences at once (default: 8, more on large machines)",
                search.workers, 1, 1024);
    add(command, "--report-dir", "DIR", "Where report.json goes (default: rook/reports)",
        [this](const std::string& text) { arguments_.report_dir = text; });
  }

  void add_times(CLI::App& command) {
    add_integer(command, "--times", "How often to replay (default: 10, more if it is flaky)",
                arguments_.replay.times, 1, 1'000'000);
  }

  void add_run() {
    CLI::App& command = add_command(
        "run", "Search for sequences of requests that break the app's rules",
        "In a repo with no approved rule, it first maps the app and proposes some.\n"
        "Exit code: 0 every rule held, 1 a rule is broken, 2 the run proves nothing.\n\n"
        "Example:\n  rook run examples/minishop --rule refunds-within-paid --seed 7",
        run_command);
    pipeline::SearchOptions& search = arguments_.run.search;
    add_repo(command, "repo");
    add_app_options(command);
    add_search_options(command);
    command.add_option("--rule", search.rule_ids, "Check only this rule; may be repeated")
        ->type_name("ID")
        ->allow_extra_args(false);
    add(command, "--shard", "I/N", "Run the I-th of N different parts of the search",
        [&search](const std::string& text) { search.shard = parse_shard(text); });
    add(command, "--guidance", "LIST", "For benchmarks: off, or a list such as no-swarm,no-values",
        [&search](const std::string& text) { search.guidance = search::parse_guidance(text); });
    command.add_flag("--auto", arguments_.run.approves_by_itself,
                     "Ask nothing, and approve the rules that the code or description supports");
    command.add_flag("--propose", arguments_.run.propose, "Propose more rules for the model");
    command.add_flag("--no-fix")
        ->description("Stop at the counterexample (this version always does)");
    add(command, "--agent", "NAME",
        "bob, claude, codex, gemini, openai, anthropic, command:PROGRAM or none",
        [this](const std::string& text) { arguments_.run.agent = text; });
  }

  void add_init() {
    CLI::App& command =
        add_command("init", "Write a first model and a GitHub workflow; runs nothing",
                    "Example:\n  rook init --openapi docs/openapi.yaml", init_command);
    add_repo(command, "repo");
    add(command, "--openapi", "FILE", "The API description to map (default: one in the repo)",
        [this](const std::string& text) { arguments_.init.openapi = text; });
    command.add_flag("--force", arguments_.init.force, "Replace the files that exist");
  }

  void add_replay() {
    CLI::App& command = add_command(
        "replay", "Run a saved counterexample again, or all of them",
        "Exit code: 0 the rule held, 1 it is still broken, 2 the replay proves nothing.\n\n"
        "Example:\n  rook replay cx_001 --base-url http://127.0.0.1:8000",
        replay_command);
    add_counterexample(command);
    add_app_options(command);
    add_times(command);
    command.add_flag("--exact", arguments_.replay.exact,
                     "Only the stored steps: no search around those that are now refused");
  }

  void add_verify() {
    CLI::App& command =
        add_command("verify", "Check a fix: replay a counterexample, then search with a new seed",
                    "The search stops after 2000 sequences or 60 seconds unless told otherwise.\n"
                    "Exit code: 0 all held, 1 a rule is broken, 2 it proves nothing.\n\n"
                    "Example:\n  rook verify cx_001",
                    verify_command);
    add_counterexample(command)->required();
    add_app_options(command);
    add_times(command);
    add_search_options(command);
  }

  void add_explain() {
    CLI::App& command = add_command("explain", "Show a saved counterexample; needs no app",
                                    "Example:\n  rook explain cx_001", explain_command);
    add_counterexample(command)->required();
    // Taken, so that the same flags serve every command that names a counterexample.
    add(command, "--model", "FILE", "", [](const std::string& /*unused*/) {})->group("");
  }

  void add_check() {
    CLI::App& command = add_command("check", "Check that the model is valid; needs no app",
                                    "Example:\n  rook check examples/minishop", check_command);
    add_repo(command, "repo");
    add_model(command);
  }

  void add_eval() {
    CLI::App& command =
        add_command("eval", "Evaluate an expression and print its value as JSON",
                    "Example:\n  rook eval 'order.refunded_total <= order.paid' --data order.json",
                    eval_command);
    add(command, "EXPR", "", "The expression", [](const std::string& /*placeholder*/) {
    })->required();
    add(command, "--data", "FILE", "A JSON map whose keys become the expression's names",
        [this](const std::string& text) { arguments_.data = text; });
  }

  CLI::App app_{"rook finds business-logic bugs in HTTP apps, and proves them.", "rook"};
  Arguments arguments_;
  std::vector<std::pair<CLI::App*, Action>> commands_;
};

}  // namespace

int run(int argc, char** argv) {
  catch_interrupts();
  // A closed pipe must not end rook between finding a bug and saving it.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return Grammar().run({argv, argv + argc});
  } catch (const Error& error) {
    print_error(error);
  } catch (const Interrupted&) {
    print_error(Error("interrupted"));
  } catch (const std::exception& error) {
    print_error(Error(fmt::format("unexpected failure: {}", error.what())));
  }
  return not_done;
}

}  // namespace rook::cli
