#include "commands.h"
#include "rook/pipeline/guard.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int accept(const Arguments& arguments) {
  const auto changes = pipeline::accept(arguments.project, arguments.replay.counterexample);
  if (changes.empty())
    print("There is nothing to accept: the manifest binds the files as they are.\n");
  for (const std::string& change : changes) {
    print(printable(change) + "\n");
  }
  return 0;
}

}  // namespace

Command accept_command(Arguments& arguments) {
  return {
      .name = "accept",
      .summary = "Accept a deliberate change to a saved finding or its test, or to all",
      .footer =
          "It also binds a counterexample that the manifest lacks, drops one that was deleted,\n"
          "and mends a manifest that a merge left in conflict.\n\n"
          "Example:\n  rook accept cx_001",
      .options = {counterexample_option(arguments, Option::Use::optional),
                  repo_option(arguments, "--repo"), model_option(arguments)},
      .run = [&arguments] { return accept(arguments); }};
}

}  // namespace rook::cli
