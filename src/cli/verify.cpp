#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "terminal.h"

namespace rook::cli {

int verify_command(const Arguments& arguments) {
  pipeline::SearchOptions search = arguments.run.search;
  search.sequences = search.sequences.value_or(2000);
  search.seconds = search.seconds.value_or(60);

  Terminal terminal(arguments);
  const auto outcome =
      pipeline::verify(arguments.project, arguments.replay, search, terminal.face());
  if (outcome.search) terminal.conclude(*outcome.search);
  return static_cast<int>(outcome.exit_code());
}

}  // namespace rook::cli
