#include <algorithm>
#include <memory>

#include "commands.h"
#include "reports.h"
#include "rook/report/merge.h"

namespace rook::cli {
namespace {

namespace fs = std::filesystem;

// No shard's report is written over.
fs::path folder_for(const report::Report& merged, const Arguments& arguments) {
  const fs::path folder = report_folder(arguments);
  const auto is_there = [&](const report::ShardRun& shard) {
    std::error_code ignored;
    return fs::equivalent(shard.report_file, folder / "report.json", ignored);
  };
  return std::ranges::any_of(merged.shards, is_there) ? folder / "merged" : folder;
}

int merge(const Arguments& arguments, const std::vector<fs::path>& folders) {
  Terminal terminal(arguments);
  const report::Report merged = report::merge_folders(folders);
  const fs::path folder = folder_for(merged, arguments);
  terminal.say(report::render_merged(merged, terminal.style()));
  for (const pipeline::Problem& problem : merged.outcome.problems) {
    print_error(Error(problem.message, problem.hint));
  }
  terminal.say(
      report::render_merged_verdict(merged, folder, invocation_of(arguments), terminal.style()));
  publish(merged, folder, terminal);
  return static_cast<int>(merged.outcome.exit_code());
}

}  // namespace

Command report_merge_command(Arguments& arguments) {
  const auto folders = std::make_shared<std::vector<fs::path>>();
  const auto add_folder = [folders](const std::string& text) { folders->emplace_back(text); };
  const auto run = [&arguments, folders] {
    if (folders->empty()) {
      throw Error("there is nothing to merge",
                  "Name the folders that `rook run --ci --shard I/N` wrote.");
    }
    return merge(arguments, *folders);
  };
  return {.name = "report merge",
          .summary = "Make one report and one verdict from those of a search's shards",
          .footer =
              "Exit code: 0 every rule held, 1 a shard broke a rule, 2 it proves nothing, as when\n"
              "a shard is missing.\n\n"
              "Example:\n  rook report merge shard-1 shard-2 --report-dir merged",
          .options = {{"DIR", "", "A shard's report folder, or a folder of those", add_folder,
                       Option::Use::repeated},
                      text_option("--report-dir", "DIR",
                                  "Where the merged reports go (default: rook/reports)",
                                  arguments.report_dir),
                      flag("--ci", "Plain lines", arguments.ci)},
          .run = run};
}

}  // namespace rook::cli
