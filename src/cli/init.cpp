#include <fmt/format.h>

#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {

int init_command(const Arguments& arguments) {
  using State = pipeline::InitialFile::State;
  Terminal terminal(arguments);
  pipeline::InitOptions options = arguments.init;
  options.repo = arguments.project.repo;
  for (const auto& [file, state] : pipeline::init(options, terminal.face().listener)) {
    const std::string name = printable(file.string());
    if (state == State::kept) {
      terminal.say(fmt::format("Kept {}, which exists; --force replaces it\n", name));
    } else {
      terminal.say(fmt::format("{} {}\n", state == State::created ? "Wrote" : "Replaced", name));
    }
  }
  const report::Invocation invocation = invocation_of(arguments);
  terminal.say(fmt::format("Next: {} run {}\n", invocation.program, invocation.repo));
  return 0;
}

}  // namespace rook::cli
