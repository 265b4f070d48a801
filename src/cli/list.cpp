#include <unistd.h>

#include "commands.h"
#include "rook/report/guard.h"
#include "terminal.h"

namespace rook::cli {

Command list_command(Arguments& arguments) {
  const auto list = [&arguments] {
    print(report::render_listing(pipeline::list_findings(arguments.project.repo),
                                 report::Style::for_descriptor(STDOUT_FILENO)));
    return 0;
  };
  return {.name = "list",
          .summary = "Show the saved findings and their state; needs no app",
          .footer = "`rook verify --ci` tells which of them are fixed.\n\nExample:\n  rook list",
          .options = {repo_option(arguments, "--repo")},
          .run = list};
}

}  // namespace rook::cli
