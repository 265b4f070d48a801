#include "reports.h"

#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "rook/report/job_log.h"
#include "rook/support/files.h"
#include "rook/support/text.h"

namespace rook::cli {
namespace {

// The one output that does not go through the terminal, which defuses workflow commands.
void annotate(const report::Report& report) {
  std::fputs(report::render_annotations(report).c_str(), stdout);
  std::fflush(stdout);
}

void add_step_summary(const report::Report& report) {
  const char* path = std::getenv("GITHUB_STEP_SUMMARY");
  if (path == nullptr || *path == '\0') return;
  std::ofstream file(path, std::ios::app);
  file << report::render_markdown(report) << std::flush;
  if (file) return;
  print(fmt::format("note: the step's summary could not be written to {}\n", printable(path)));
}

}  // namespace

std::filesystem::path report_folder(const Arguments& arguments) {
  return arguments.report_dir.value_or(arguments.project.repo / "rook/reports").lexically_normal();
}

void withdraw_earlier_reports(const Arguments& arguments) {
  if (arguments.ci || arguments.report_dir) report::withdraw_reports(report_folder(arguments));
}

void write_reports(const Arguments& arguments, const pipeline::RunOutcome& outcome,
                   Terminal& terminal) {
  if (!arguments.ci && !arguments.report_dir) return;
  publish(report::make_report(outcome, arguments.project.repo), report_folder(arguments), terminal);
}

void publish(const report::Report& report, const std::filesystem::path& folder,
             Terminal& terminal) {
  terminal.say("");
  if (report::runs_on_github()) annotate(report);
  add_step_summary(report);
  try {
    report::write_folder(report, folder);
    // So that `git add rook` takes the findings, and not these.
    if (folder.filename() == "reports" && folder.parent_path().filename() == "rook") {
      write_new_file(folder / ".gitignore", "*\n");
    }
    terminal.say(
        fmt::format("Report: {} (beside it: report.html, summary.md, junit.xml, report.sarif)\n",
                    printable((folder / "report.json").lexically_normal().string())));
  } catch (const Error& error) {
    // A broken rule's exit code wins over this too.
    if (report.outcome.exit_code() != pipeline::ExitCode::broken) throw;
    print_error(error);
  }
}

}  // namespace rook::cli
