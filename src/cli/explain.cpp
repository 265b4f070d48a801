#include <unistd.h>

#include "commands.h"
#include "rook/evidence/store.h"
#include "rook/report/text.h"
#include "terminal.h"

namespace rook::cli {

int explain_command(const Arguments& arguments) {
  const auto file = evidence::Store(arguments.project.repo).find(*arguments.replay.counterexample);
  print(report::render_explanation(evidence::load_counterexample(file),
                                   report::Style::for_descriptor(STDOUT_FILENO)));
  return 0;
}

}  // namespace rook::cli
