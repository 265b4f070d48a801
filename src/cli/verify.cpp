#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int verify(const Arguments& arguments) {
  pipeline::SearchOptions search = arguments.run.search;
  search.sequences = search.sequences.value_or(2000);
  search.seconds = search.seconds.value_or(60);

  Terminal terminal(arguments);
  const auto outcome =
      pipeline::verify(arguments.project, arguments.replay, search, terminal.face());
  if (outcome.search) terminal.conclude(*outcome.search);
  return static_cast<int>(outcome.exit_code());
}

}  // namespace

Command verify_command(Arguments& arguments) {
  Command command{.name = "verify",
                  .summary = "Check a fix: replay a counterexample, then search with a new seed",
                  .footer =
                      "The search stops after 2000 sequences or 60 seconds unless told otherwise.\n"
                      "Exit code: 0 all held, 1 a rule is broken, 2 it proves nothing.\n\n"
                      "Example:\n  rook verify cx_001",
                  .options = {counterexample_option(arguments, Option::Use::required),
                              repo_option(arguments, "--repo"), times_option(arguments)},
                  .run = [&arguments] { return verify(arguments); }};
  command.add(app_options(arguments));
  command.add(search_options(arguments));
  return command;
}

}  // namespace rook::cli
