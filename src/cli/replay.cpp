#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "terminal.h"

namespace rook::cli {

int replay_command(const Arguments& arguments) {
  Terminal terminal(arguments);
  return static_cast<int>(pipeline::replay(arguments.project, arguments.replay, terminal.face()));
}

}  // namespace rook::cli
