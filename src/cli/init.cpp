#include <fmt/format.h>

#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int write_starters(const Arguments& arguments, pipeline::InitOptions options) {
  using State = pipeline::InitialFile::State;
  Terminal terminal(arguments);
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

}  // namespace

Command init_command(Arguments& arguments) {
  const auto options = std::make_shared<pipeline::InitOptions>();
  return {.name = "init",
          .summary = "Write a first model and a GitHub workflow; runs nothing",
          .footer = "Example:\n  rook init --openapi docs/openapi.yaml",
          .options = {repo_option(arguments, "repo"),
                      text_option("--openapi", "FILE",
                                  "The API description to map (default: one in the repo)",
                                  options->openapi),
                      flag("--force", "Replace the files that exist", options->force)},
          .run = [&arguments, options] { return write_starters(arguments, *options); }};
}

}  // namespace rook::cli
