#include <unistd.h>

#include "commands.h"
#include "rook/evidence/store.h"
#include "rook/report/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int explain(const Arguments& arguments) {
  const auto file = evidence::Store(arguments.project.repo).find(*arguments.replay.counterexample);
  print(report::render_explanation(evidence::load_counterexample(file),
                                   report::Style::for_descriptor(STDOUT_FILENO)));
  return 0;
}

}  // namespace

Command explain_command(Arguments& arguments) {
  // Taken, so that the same flags serve every command that names a counterexample.
  Option model = model_option(arguments);
  model.use = Option::Use::hidden;
  return {.name = "explain",
          .summary = "Show a saved counterexample; needs no app",
          .footer = "Example:\n  rook explain cx_001",
          .options = {counterexample_option(arguments, Option::Use::required),
                      repo_option(arguments, "--repo"), model},
          .run = [&arguments] { return explain(arguments); }};
}

}  // namespace rook::cli
