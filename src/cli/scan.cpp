#include "commands.h"

namespace rook::cli {

Command scan_command(Arguments& /*arguments*/) {
  return {.name = "scan"};
}

}  // namespace rook::cli
