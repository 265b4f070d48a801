#include <unistd.h>

#include "commands.h"
#include "rook/report/guard.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int explain(const Arguments& arguments) {
  const auto finding =
      pipeline::look_up_finding(arguments.project.repo, *arguments.replay.counterexample);
  const auto style = report::Style::for_descriptor(STDOUT_FILENO);
  print(report::render_explanation(*finding.counterexample, style) +
        report::render_card(finding, style));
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
