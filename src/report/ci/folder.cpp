#include <algorithm>
#include <array>
#include <cstdlib>
#include <ranges>

#include "names.h"
#include "rook/report/report.h"
#include "rook/support/files.h"
#include "rook/support/folder_lock.h"
#include "rook/support/paths.h"

namespace rook::report {
namespace {

namespace fs = std::filesystem;

// Tests are not copied here, or the project's test runner would collect them twice.
constexpr std::string_view findings_folder = "findings";

// report.json comes last, so that a folder that has it is complete.
constexpr std::array formats{
    std::pair{"junit.xml", &render_junit}, std::pair{"report.sarif", &render_sarif},
    std::pair{"summary.md", &render_markdown}, std::pair{"report.html", &render_page},
    std::pair{"report.json", &render_json}};

void remove_formats(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& [name, render] : std::views::reverse(formats)) {
    fs::remove(folder / name, ignored);
  }
}

// Empty unless `path` is inside `top`.
fs::path path_below(const fs::path& top, const fs::path& path) {
  const fs::path relative = path.lexically_relative(top);
  return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

fs::path top_of_repository(const fs::path& project) {
  for (fs::path folder = project; folder.has_relative_path(); folder = folder.parent_path()) {
    std::error_code ignored;
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  // Without git on the runner, GitHub checks out a plain folder.
  const char* workspace = std::getenv("GITHUB_WORKSPACE");
  const bool is_in_workspace =
      workspace != nullptr && !path_below(real_path(workspace), project).empty();
  return is_in_workspace ? real_path(workspace) : project;
}

void remove_earlier_findings(const Report& report, const fs::path& folder) {
  const auto is_current = [&](const fs::path& file) {
    return std::ranges::any_of(report.outcome.rules, [&](const pipeline::RuleOutcome& rule) {
      return rule.finding && rule.finding->counterexample.id == file.stem() &&
             (file.extension() == ".json" || (rule.finding->fix && rule.finding->fix->patch_file));
    });
  };
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder / findings_folder, ignored)) {
    const fs::path& file = entry.path();
    const bool is_ours = file.stem().string().starts_with("cx_") &&
                         (file.extension() == ".json" || file.extension() == ".patch");
    if (is_ours && !is_current(file)) fs::remove(file, ignored);
  }
}

void write_finding(const pipeline::Finding& finding, const fs::path& folder) {
  write_file(folder / counterexample_file(finding), evidence::serialise(finding.counterexample));
  if (!finding.fix || !finding.fix->patch_file) return;
  // The diff in the report is for reading: only the file has the exact bytes.
  write_file(folder / patch_file(finding), read_file(*finding.fix->patch_file));
}

// Reports are passed around.
void withhold_secret_patches(pipeline::RunOutcome& outcome) {
  for (pipeline::RuleOutcome& rule : outcome.rules) {
    if (!rule.finding || !rule.finding->fix) continue;
    pipeline::Fix& fix = *rule.finding->fix;
    if (fix.patch_holds_secret()) fix.patch_file.reset();
  }
}

}  // namespace

Report make_report(pipeline::RunOutcome outcome, const fs::path& project_folder) {
  const fs::path project = real_path(project_folder);
  const fs::path top = top_of_repository(project);
  Report report{.outcome = std::move(outcome), .project = path_below(top, project)};
  if (report.project == ".") report.project.clear();

  const fs::path& model = report.outcome.model_file;
  if (!model.empty()) report.model = path_below(top, real_path(model));
  if (report.model.empty()) {
    report.model = model.empty() ? report.project / "rook/rook.yaml" : model.filename();
  }
  withhold_secret_patches(report.outcome);
  give_distinct_ids(report.outcome.rules);
  return report;
}

fs::path counterexample_file(const pipeline::Finding& finding) {
  return fs::path(findings_folder) / (finding.counterexample.id + ".json");
}

fs::path patch_file(const pipeline::Finding& finding) {
  return fs::path(findings_folder) / (finding.counterexample.id + ".patch");
}

void write_folder(const Report& report, const fs::path& folder) {
  // Neither a run beside this one, nor a kill or a full disk, may leave the reports of two runs.
  const FolderLock lock(folder);
  remove_formats(folder);
  remove_drafts(folder);
  remove_drafts(folder / findings_folder);
  remove_earlier_findings(report, folder);

  for (const pipeline::RuleOutcome& rule : report.outcome.rules) {
    if (rule.finding) write_finding(*rule.finding, folder);
  }
  for (const auto& [name, render] : formats) {
    write_file(folder / name, render(report));
  }
}

void withdraw_reports(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder / "report.json", ignored)) return;
  const FolderLock lock(folder);
  remove_formats(folder);
}

}  // namespace rook::report
