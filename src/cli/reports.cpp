#include "reports.h"

#include <fmt/format.h>

#include "rook/report/json.h"
#include "rook/support/files.h"
#include "rook/support/text.h"

namespace rook::cli {

void write_reports(const Arguments& arguments, const pipeline::RunOutcome& outcome,
                   Terminal& terminal) {
  if (!arguments.ci && !arguments.report_dir) return;
  const auto folder = arguments.report_dir.value_or(arguments.project.repo / "rook/reports");
  const auto file = (folder / "report.json").lexically_normal();
  try {
    write_file(file, report::render_json(outcome));
    terminal.say(fmt::format("Report: {}\n", printable(file.string())));
  } catch (const Error& error) {
    // A broken rule's exit code wins over this too.
    if (outcome.exit_code() != pipeline::ExitCode::broken) throw;
    print_error(error);
  }
}

}  // namespace rook::cli
