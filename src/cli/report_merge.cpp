#include "commands.h"

namespace rook::cli {

Command report_merge_command(Arguments& /*arguments*/) {
  return {.name = "report merge"};
}

}  // namespace rook::cli
