#include "remote.h"

#include <fmt/format.h>

#include "reports.h"
#include "rook/app/workspace.h"
#include "rook/server/client.h"
#include "terminal.h"

namespace rook::cli {
namespace {

namespace fs = std::filesystem;

void refuse_local_options(const Arguments& arguments, const RemoteArguments& remote) {
  const auto refuse_if = [](bool is_given, const char* flag, const char* why) {
    if (is_given) throw Error(fmt::format("{} cannot be used with --server", flag), why);
  };
  const char* operators = "The server's operator chooses that, with the same flag of `rook serve`.";
  const char* local = "It is only for runs on this machine.";
  refuse_if(arguments.project.sandbox.has_value(), "--sandbox", operators);
  refuse_if(arguments.run.agent.has_value(), "--agent", operators);
  refuse_if(arguments.run.fix.allows_untested, "--allow-untested", operators);
  refuse_if(arguments.run.fix.opens_pull_request, "--pr", operators);
  refuse_if(arguments.project.model.has_value(), "--model", local);
  refuse_if(arguments.project.base_url.has_value(), "--base-url", local);
  refuse_if(remote.sets_guidance, "--guidance", local);
  if (remote.example && arguments.project.repo != ".") {
    throw Error("--example takes the place of the repo; give only one of them");
  }
}

// A folder that is here is meant by its whole path; any other name is the server's to look up.
std::string name_for_server(const fs::path& repo) {
  std::error_code error;
  const fs::path whole = fs::canonical(repo, error);
  return error ? repo : whole;
}

fs::path folder_for_reports(const Arguments& arguments) {
  std::error_code error;
  const bool has_a_place = arguments.report_dir || fs::is_directory(arguments.project.repo, error);
  return has_a_place ? report_folder(arguments) : "rook/reports";
}

}  // namespace

int run_on_server(const Arguments& arguments, const RemoteArguments& remote) {
  refuse_local_options(arguments, remote);
  const bool wants_reports = arguments.ci || arguments.report_dir;
  if (wants_reports) report::withdraw_reports(folder_for_reports(arguments));
  Terminal terminal(arguments);
  pipeline::User* user = terminal.face().user;
  server::RunRequest request{.example = remote.example,
                             .search = arguments.run.search,
                             .proposes = arguments.run.propose,
                             .approves_by_itself = arguments.run.approves_by_itself,
                             .is_unattended = user == nullptr,
                             .stops_at_diagnosis = arguments.run.fix.stops_at_diagnosis,
                             .has_colour = terminal.style()(report::Tone::strong, "x") != "x",
                             .is_live = terminal.is_live()};
  if (!remote.example) request.repo = name_for_server(arguments.project.repo);

  const auto complain = [&](const std::string& text) { terminal.complain(text); };
  const auto show = [&](const report::Narration& narration) { terminal.show(narration); };
  const server::RemoteOutcome outcome =
      server::run_remotely(app::rook_home(), *remote.server, request, {show, complain, user});
  if (outcome.report && wants_reports) {
    publish(report::parse_report({"the server's report", *outcome.report}),
            folder_for_reports(arguments), terminal);
  }
  return outcome.exit_code;
}

}  // namespace rook::cli
