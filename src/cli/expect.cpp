#include "commands.h"

namespace rook::cli {

Command expect_command(Arguments& /*arguments*/) {
  return {.name = "expect"};
}

}  // namespace rook::cli
