#include "commands.h"

namespace rook::cli {

Command login_command(Arguments& /*arguments*/) {
  return {.name = "login"};
}

}  // namespace rook::cli
