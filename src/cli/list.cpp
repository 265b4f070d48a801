#include "commands.h"

namespace rook::cli {

Command list_command(Arguments& /*arguments*/) {
  return {.name = "list"};
}

}  // namespace rook::cli
