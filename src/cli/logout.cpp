#include "commands.h"

namespace rook::cli {

Command logout_command(Arguments& /*arguments*/) {
  return {.name = "logout"};
}

}  // namespace rook::cli
