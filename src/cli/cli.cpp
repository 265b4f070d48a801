#include "rook/cli/cli.h"

#include "commands.h"
#include "failures.h"
#include "rook/support/interrupt.h"
#include "rook/support/startup.h"
#include "session/session.h"

namespace rook::cli {

int run(int argc, char** argv) {
  prepare_process();
  catch_interrupts();
  return reporting_failures([&] {
    if (argc == 1 && can_hold_session()) return run_session(argv[0]);
    return run_words(argv[0], {argv + 1, argv + argc});
  });
}

}  // namespace rook::cli
