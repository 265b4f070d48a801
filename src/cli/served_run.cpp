#include "commands.h"
#include "rook/server/server.h"

namespace rook::cli {

Command served_run_command(Arguments& /*arguments*/) {
  return {.name = "served-run", .run = server::do_served_run};
}

}  // namespace rook::cli
