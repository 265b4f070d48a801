#include "rook/cli/cli.h"

#include <csignal>

#include "commands.h"
#include "failures.h"
#include "rook/support/interrupt.h"
#include "session/session.h"

namespace rook::cli {

int run(int argc, char** argv) {
  catch_interrupts();
  // A closed pipe must not end rook between finding a bug and saving it.
  std::signal(SIGPIPE, SIG_IGN);
  return reporting_failures([&] {
    if (argc == 1 && can_hold_session()) return run_session(argv[0]);
    return run_words(argv[0], {argv + 1, argv + argc});
  });
}

}  // namespace rook::cli
