#include "commands.h"
#include "reports.h"
#include "rook/pipeline/pipeline.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int fix(const Arguments& arguments) {
  if (arguments.run.fix.patch && arguments.run.fix.stops_at_diagnosis) {
    throw Error("--patch checks a fix, and --no-fix stops before one", "Leave out one of them.");
  }
  withdraw_earlier_reports(arguments);
  Terminal terminal(arguments);
  const auto outcome = pipeline::fix(arguments.project, *arguments.replay.counterexample,
                                     arguments.run, terminal.face());
  write_reports(arguments, outcome, terminal);
  return static_cast<int>(outcome.exit_code());
}

}  // namespace

Command fix_command(Arguments& arguments) {
  pipeline::RunOptions& run = arguments.run;
  Command command{
      .name = "fix",
      .summary = "Have a finding fixed, or check your patch, and put the fix on a branch",
      .footer =
          "The fourth check searches 20000 sequences or 120 seconds unless told otherwise.\n"
          "Exit code: 0 the fix is verified, 1 it is not, 2 rook could not tell or ship it.\n\n"
          "Example:\n  rook fix cx_001 --agent bob\n  rook fix cx_001 --patch my.patch",
      .options = {counterexample_option(arguments, Option::Use::required),
                  text_option("--patch", "FILE", "Check this patch; no agent is asked",
                              run.fix.patch),
                  flag("--auto", "Ask nothing: approve the diagnosis and the fix",
                       run.approves_by_itself),
                  flag("--no-fix", "Stop at the diagnosis", run.fix.stops_at_diagnosis)},
      .run = [&arguments] { return fix(arguments); }};
  command.add(fix_options(arguments));
  command.add({repo_option(arguments, "--repo"), model_option(arguments), sandbox_option(arguments),
               ci_option(arguments)});
  command.add(search_options(arguments));
  return command;
}

}  // namespace rook::cli
