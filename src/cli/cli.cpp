#include "rook/cli/cli.h"

#include <fmt/format.h>

#include <csignal>

#include "commands.h"
#include "rook/support/interrupt.h"
#include "terminal.h"

namespace rook::cli {

int run(int argc, char** argv) {
  constexpr int not_done = 2;
  catch_interrupts();
  // A closed pipe must not end rook between finding a bug and saving it.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return run_words(argv[0], {argv + 1, argv + argc});
  } catch (const Error& error) {
    print_error(error);
  } catch (const Interrupted&) {
    print_error(Error("interrupted"));
  } catch (const std::exception& error) {
    print_error(Error(fmt::format("unexpected failure: {}", error.what())));
  }
  return not_done;
}

}  // namespace rook::cli
