#include "failures.h"

#include <fmt/format.h>

#include "rook/support/interrupt.h"
#include "terminal.h"

namespace rook::cli {

int reporting_failures(const std::function<int()>& command) {
  try {
    return command();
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
