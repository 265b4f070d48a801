#include <fmt/format.h>

#include <memory>
#include <sstream>

#include "commands.h"
#include "remote.h"
#include "reports.h"
#include "rook/pipeline/pipeline.h"
#include "terminal.h"

namespace rook::cli {
namespace {

pipeline::Shard parse_shard(const std::string& text) {
  pipeline::Shard shard;
  char slash = 0;
  std::istringstream parts(text);
  parts >> shard.number >> slash >> shard.count;
  if (!parts || !parts.eof() || slash != '/' || shard.number < 1 || shard.number > shard.count) {
    throw Error(fmt::format("--shard takes I/N with I from 1 to N, such as 2/4, not '{}'", text));
  }
  return shard;
}

std::vector<Option> own_options(pipeline::RunOptions& run, RemoteArguments& remote) {
  pipeline::SearchOptions& search = run.search;
  return {
      {"--rule", "ID", "Check only this rule; may be repeated",
       [&search](const std::string& text) { search.rule_ids.push_back(text); },
       Option::Use::repeated},
      {"--shard", "I/N", "Run the I-th of N different parts of the search",
       [&search](const std::string& text) { search.shard = parse_shard(text); }},
      {"--guidance", "LIST", "For benchmarks: off, or a list such as no-focus,no-values",
       [&search, &remote](const std::string& text) {
         search.guidance = search::parse_guidance(text);
         remote.sets_guidance = true;
       }},
      flag("--auto", "Ask nothing: approve the rules that have evidence, and the diagnosis",
           run.approves_by_itself),
      flag("--propose", "Propose more rules for the model", run.propose),
      flag("--no-fix", "Stop at the diagnosis", run.fix.stops_at_diagnosis),
      text_option("--server", "URL", "Run on this rook server, where the repo must be",
                  remote.server),
      text_option("--example", "NAME",
                  "With --server: its minishop or roombook, in place of a repo", remote.example)};
}

// The hints of the terminal that shows the run are to name the clone.
void locate_repo(Arguments& arguments) {
  Terminal terminal(arguments);
  arguments.project.repo = pipeline::locate_repo(arguments.project.repo, terminal.face().listener);
}

int run_here(Arguments& arguments) {
  locate_repo(arguments);
  withdraw_earlier_reports(arguments);
  Terminal terminal(arguments);
  const auto outcome = pipeline::run(arguments.project, arguments.run, terminal.face());
  terminal.conclude(outcome);
  return static_cast<int>(outcome.exit_code());
}

int run_anywhere(Arguments& arguments, const RemoteArguments& remote) {
  if (remote.server) return run_on_server(arguments, remote);
  if (remote.example) {
    throw Error("--example needs --server", "Here, give its folder: `rook run examples/minishop`.");
  }
  return run_here(arguments);
}

}  // namespace

Command run_command(Arguments& arguments) {
  const auto remote = std::make_shared<RemoteArguments>();
  Command command{
      .name = "run",
      .summary = "Search for sequences of requests that break the app's rules",
      .footer =
          "In a repo with no approved rule, it first maps the app and proposes some.\n"
          "Exit code: 0 every rule held, 1 a rule is broken, 2 the run proves nothing.\n\n"
          "Example:\n  rook run examples/minishop --rule refunds-within-paid --seed 7",
      .options = {text_option("repo", "", "A folder (default: this one), a git URL or OWNER/REPO",
                              arguments.project.repo)},
      .run = [&arguments, remote] { return run_anywhere(arguments, *remote); }};
  command.add(app_options(arguments));
  command.add(search_options(arguments));
  command.add(own_options(arguments.run, *remote));
  command.add(fix_options(arguments));
  return command;
}

}  // namespace rook::cli
