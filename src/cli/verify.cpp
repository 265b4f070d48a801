#include <fmt/format.h>

#include <memory>

#include "commands.h"
#include "reports.h"
#include "rook/report/guard.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int verify_one(const Arguments& arguments, pipeline::VerifyOptions options) {
  options.search.sequences = options.search.sequences.value_or(2000);
  options.search.seconds = options.search.seconds.value_or(60);

  withdraw_earlier_reports(arguments);
  Terminal terminal(arguments);
  const auto outcome = pipeline::verify(arguments.project, options, terminal.face());
  if (!outcome.search) return static_cast<int>(outcome.exit_code());
  terminal.conclude(*outcome.search);
  // The search may have ended on other bugs, which are not what was asked about.
  if (outcome.verdict == evidence::Replay::Verdict::held &&
      outcome.search->exit_code() == pipeline::ExitCode::broken) {
    terminal.say(
        fmt::format("The replay of {} itself held.\n", printable(*options.replay.counterexample)));
  }
  return static_cast<int>(outcome.exit_code());
}

int verify_all(const Arguments& arguments, const pipeline::VerifyOptions& options) {
  if (arguments.report_dir) withdraw_earlier_reports(arguments);
  Terminal terminal(arguments);
  const auto outcome = pipeline::verify_all(arguments.project, options, terminal.face());
  for (const pipeline::Problem& problem : outcome.problems) {
    terminal.complain(report::render_problem(problem, report::Style()));
  }
  terminal.say(report::render_guard_verdict(outcome, terminal.style()));
  // Unasked, it writes nothing.
  if (arguments.report_dir) write_reports(arguments, outcome, terminal);
  return static_cast<int>(outcome.exit_code());
}

int verify(const Arguments& arguments, bool runs_tests) {
  const pipeline::VerifyOptions options{arguments.replay, arguments.run.search, runs_tests};
  if (arguments.replay.counterexample) return verify_one(arguments, options);
  if (arguments.ci) return verify_all(arguments, options);
  throw Error(
      "say what to verify",
      "`rook verify cx_001` checks one fix, and `rook verify --ci` every saved regression.");
}

}  // namespace

Command verify_command(Arguments& arguments) {
  const auto runs_tests = std::make_shared<bool>(false);
  Command command{
      .name = "verify",
      .summary = "Check a fix with a replay and a new search; with --ci, every saved regression",
      .footer =
          "With CX, the search stops after 2000 sequences or 60 seconds unless told otherwise.\n"
          "With --ci alone, it checks the manifest, replays each finding and writes nothing.\n"
          "Exit code: 0 all held, 1 a rule is broken, 2 it proves nothing or a file was "
          "altered.\n\n"
          "Examples:\n  rook verify cx_001\n  rook verify --ci",
      .options = {counterexample_option(arguments, Option::Use::optional),
                  repo_option(arguments, "--repo"), times_option(arguments),
                  flag("--allow-unsafe-artifacts", "Also run the saved test code, in the sandbox",
                       *runs_tests)},
      .run = [&arguments, runs_tests] { return verify(arguments, *runs_tests); }};
  command.add(app_options(arguments));
  command.add(search_options(arguments));
  return command;
}

}  // namespace rook::cli
