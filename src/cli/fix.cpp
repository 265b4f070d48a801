#include "commands.h"

namespace rook::cli {

Command fix_command(Arguments& /*arguments*/) {
  return {.name = "fix"};
}

}  // namespace rook::cli
