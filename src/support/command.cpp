#include <unistd.h>

#include "rook/support/interrupt.h"
#include "rook/support/process.h"

namespace rook {

Environment current_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const auto equals = text.find('=');
    if (equals == std::string_view::npos) continue;
    environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

std::string shell_quote(std::string_view text) {
  std::string quoted = "'";
  for (const char character : text) {
    if (character == '\'') {
      quoted += R"('\'')";
    } else {
      quoted += character;
    }
  }
  return quoted + "'";
}

CommandResult run_command(const Command& command, std::chrono::seconds timeout) {
  constexpr std::chrono::milliseconds slice(20);
  constexpr std::chrono::milliseconds grace(200);
  throw_if_interrupted();
  const auto deadline = Clock::now() + timeout;
  Process process(command);
  std::optional<int> exit_code;
  do {
    exit_code = process.wait(slice);
  } while (!exit_code && !interrupted() && Clock::now() < deadline);
  process.stop(grace);
  throw_if_interrupted();
  return {.exit_code = exit_code, .output = process.output()};
}

}  // namespace rook
