#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "terminal.h"

namespace rook::cli {

int run_command(const Arguments& arguments) {
  Terminal terminal(arguments);
  const auto outcome = pipeline::run(arguments.project, arguments.run, terminal.face());
  terminal.conclude(outcome);
  return static_cast<int>(outcome.exit_code());
}

}  // namespace rook::cli
