#include <memory>

#include "commands.h"
#include "reports.h"
#include "rook/report/guard.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int scan(const Arguments& arguments, pipeline::ScanOptions options) {
  options.search = arguments.run.search;
  const bool may_report = arguments.report_dir || options.saves_artifacts;
  if (may_report) withdraw_earlier_reports(arguments);
  Terminal terminal(arguments);
  const auto outcome = pipeline::scan(arguments.project, options, terminal.face());
  terminal.say(report::render_scan_summary(outcome, terminal.style()));
  for (const pipeline::Problem& problem : outcome.run.problems) {
    terminal.complain(report::render_problem(problem, report::Style()));
  }
  terminal.say(report::render_scan_verdict(outcome, invocation_of(arguments), terminal.style()));
  if (may_report) write_reports(arguments, outcome.run, terminal);
  return static_cast<int>(outcome.run.exit_code());
}

}  // namespace

Command scan_command(Arguments& arguments) {
  const auto options = std::make_shared<pipeline::ScanOptions>();
  Command command{
      .name = "scan",
      .summary = "Search a Python module's functions for arguments that make them raise",
      .footer =
          "Each function gets 1000 calls or 10 seconds; --sequences and --seconds are for all.\n"
          "Exit code: 0 nothing unexpected was raised, 1 something was, 2 the scan proves "
          "nothing.\n\n"
          "Example:\n  rook scan shop/pricing.py --save-artifacts",
      .options = {text_option("MODULE", "", "A Python file, or a dotted name such as shop.pricing",
                              options->module, Option::Use::required),
                  {"--function", "NAME", "Scan only this function; may be repeated",
                   [options](const std::string& name) { options->functions.push_back(name); },
                   Option::Use::repeated},
                  flag("--save-artifacts", "Save each finding and its test under rook/",
                       options->saves_artifacts),
                  repo_option(arguments, "--repo"),
                  sandbox_option(arguments),
                  ci_option(arguments)},
      .run = [&arguments, options] { return scan(arguments, *options); }};
  command.add(search_options(arguments));
  return command;
}

}  // namespace rook::cli
