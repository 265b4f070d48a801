#include "commands.h"

namespace rook::cli {

Command serve_command(Arguments& /*arguments*/) {
  return {.name = "serve"};
}

}  // namespace rook::cli
