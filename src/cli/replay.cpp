#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int replay(const Arguments& arguments) {
  Terminal terminal(arguments);
  return static_cast<int>(pipeline::replay(arguments.project, arguments.replay, terminal.face()));
}

}  // namespace

Command replay_command(Arguments& arguments) {
  Command command{
      .name = "replay",
      .summary = "Run a saved counterexample again, or all of them",
      .footer =
          "Exit code: 0 the rule held, 1 it is still broken, 2 the replay proves nothing.\n\n"
          "Example:\n  rook replay cx_001 --base-url http://127.0.0.1:8000",
      .options = {counterexample_option(arguments, Option::Use::optional),
                  repo_option(arguments, "--repo")},
      .run = [&arguments] { return replay(arguments); }};
  command.add(app_options(arguments));
  command.add({times_option(arguments),
               flag("--exact", "Only the stored steps: no search around those that are now refused",
                    arguments.replay.exact)});
  return command;
}

}  // namespace rook::cli
