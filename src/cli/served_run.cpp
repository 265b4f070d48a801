#include "commands.h"

namespace rook::cli {

Command served_run_command(Arguments& /*arguments*/) {
  return {.name = "served-run"};
}

}  // namespace rook::cli
