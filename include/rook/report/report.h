#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "rook/pipeline/outcome.h"

// What --ci leaves behind, in every format.
namespace rook::report {

// One of the runs that a merged report is made of.
struct ShardRun {
  int number = 1;
  std::uint64_t seed = 0;
  search::Effort effort;
  std::string report_file;
};

// A shard that broke a rule, and the id under which it saved that.
struct Sighting {
  int shard = 1;
  std::string cx_id;
};

// An outcome that can be read on another machine. Its findings have distinct ids, which are fit to
// be file names.
struct Report {
  pipeline::RunOutcome outcome;
  // Both are relative to the top of the repository.
  std::filesystem::path project;
  std::filesystem::path model;

  // Only a merged report has these. Sightings are by rule, and the first is the one that is shown.
  bool is_merged = false;
  std::vector<ShardRun> shards;
  std::map<std::string, std::vector<Sighting>> sightings;
};

inline constexpr int report_version = 1;

Report make_report(pipeline::RunOutcome outcome, const std::filesystem::path& project_folder);
// Reads report.json. Throws SourceError.
Report parse_report(const SourceFile& file);

// Where in a report's folder a finding's counterexample and its patch are.
std::filesystem::path counterexample_file(const pipeline::Finding& finding);
std::filesystem::path patch_file(const pipeline::Finding& finding);

std::string render_json(const Report& report);
std::string render_junit(const Report& report);
std::string render_sarif(const Report& report);
// No longer than GitHub lets a step's summary be.
std::string render_markdown(const Report& report);
std::string render_page(const Report& report);
// GitHub's workflow commands, one a line.
std::string render_annotations(const Report& report);

// Writes every format, and replaces the findings of an earlier run. Throws Error.
void write_folder(const Report& report, const std::filesystem::path& folder);
// Removes the formats that an earlier run wrote, so that none is taken for the result of this one.
void withdraw_reports(const std::filesystem::path& folder);

}  // namespace rook::report
