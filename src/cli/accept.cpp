#include "commands.h"

namespace rook::cli {

Command accept_command(Arguments& /*arguments*/) {
  return {.name = "accept"};
}

}  // namespace rook::cli
