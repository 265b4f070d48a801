#include "shard_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rook/support/files.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_file = 64 << 20;
// Deep enough for ARTIFACT/rook/reports/shard-1.
constexpr int deepest_folder = 4;

const pipeline::Shard& shard_of(const ShardFile& file) {
  return file.report.outcome.shard;
}

void find_patches(ShardFile& file) {
  for (pipeline::RuleOutcome& rule : file.report.outcome.rules) {
    if (!rule.finding || !rule.finding->fix) continue;
    const fs::path patch = file.path.parent_path() / patch_file(*rule.finding);
    std::error_code ignored;
    if (fs::is_regular_file(fs::symlink_status(patch, ignored))) {
      rule.finding->fix->patch_file = patch;
    }
  }
}

// False for the output of an earlier merge, which may well lie among its input.
bool read_shard(const fs::path& path, ShardFiles& shards) {
  const auto add_damage = [&](const std::string& cause, const std::string& hint) {
    shards.problems.push_back(
        {"a report cannot be read: " + cause, hint.empty() ? "Run that shard again." : hint});
  };
  try {
    ShardFile file{path, parse_report(read_source(path, largest_file))};
    if (file.report.is_merged) return false;
    find_patches(file);
    shards.files.push_back(std::move(file));
  } catch (const SourceError& error) {
    const Diagnostic& first = error.diagnostics().front();
    add_damage(fmt::format("{}:{}: {}", path.string(), first.position.line, first.message),
               first.hint);
  } catch (const Error& error) {
    add_damage(error.what(), error.hint());
  }
  return true;
}

// Whether there was any report.
bool read_folder(const fs::path& folder, int depth, ShardFiles& shards) {
  std::error_code ignored;
  const fs::path own = (folder / "report.json").lexically_normal();
  if (fs::exists(own, ignored) && read_shard(own, shards)) return true;
  if (depth == deepest_folder) return false;

  std::vector<fs::path> below;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.is_directory(ignored) && !entry.is_symlink(ignored)) below.push_back(entry.path());
  }
  std::ranges::sort(below);
  bool has_any = false;
  for (const fs::path& each : below) {
    has_any = read_folder(each, depth + 1, shards) || has_any;
  }
  return has_any;
}

void check_same_model(ShardFiles& shards) {
  const ShardFile* first = nullptr;
  for (const ShardFile& file : shards.files) {
    // A run that ended before it had a model says so itself.
    if (file.report.outcome.model_hash.empty()) continue;
    if (first == nullptr) first = &file;
    if (file.report.outcome.model_hash == first->report.outcome.model_hash) continue;
    shards.problems.push_back(
        {fmt::format("{} and {} are of different models", first->path.string(), file.path.string()),
         "Commit rook/rook.yaml, and run every shard on the same commit."});
    return;
  }
}

// "2, 5-9"
std::string describe_missing(const std::vector<ShardFile>& files, std::int64_t count) {
  std::vector<std::string> gaps;
  std::int64_t next = 1;
  const auto add_up_to = [&](std::int64_t last) {
    if (last == next) gaps.push_back(std::to_string(last));
    if (last > next) gaps.push_back(fmt::format("{}-{}", next, last));
  };
  for (const ShardFile& file : files) {
    add_up_to(shard_of(file).number - 1);
    next = std::int64_t{shard_of(file).number} + 1;
  }
  add_up_to(count);
  return fmt::format("{}", fmt::join(gaps, ", "));
}

void check_numbers(ShardFiles& shards) {
  const std::vector<ShardFile>& files = shards.files;
  const int count = shard_of(files.front()).count;
  for (std::size_t at = 1; at < files.size(); ++at) {
    const auto [number, own_count] = shard_of(files[at]);
    if (own_count != count) {
      shards.problems.push_back(
          {fmt::format("{} is one of {}, but {} is one of {}", files.front().path.string(),
                       counted(static_cast<std::size_t>(count), "shard"), files[at].path.string(),
                       own_count),
           "Give every shard the same N in --shard I/N, and leave out older reports."});
      return;
    }
    if (number != shard_of(files[at - 1]).number) continue;
    shards.problems.push_back({fmt::format("shard {}/{} is there twice: {} and {}", number, count,
                                           files[at - 1].path.string(), files[at].path.string()),
                               "Give every run its own I in --shard I/N, and merge each once."});
  }
  const std::string missing = describe_missing(files, count);
  if (missing.empty()) return;
  const bool is_one = missing.find_first_of(",-") == std::string::npos;
  shards.problems.push_back(
      {fmt::format("shard{} {} of {} {} missing", is_one ? "" : "s", missing, count,
                   is_one ? "is" : "are"),
       "Its part of the search is not known to have run. Run it again with --ci, and merge all."});
}

}  // namespace

ShardFiles read_shards(const std::vector<fs::path>& folders) {
  ShardFiles shards;
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    const bool is_file = fs::is_regular_file(folder, ignored);
    if (is_file ? read_shard(folder, shards) : read_folder(folder, 0, shards)) continue;
    shards.problems.push_back(
        {fmt::format("there is no shard's report.json in {}", folder.string()),
         "Name the folders that `rook run --ci --shard I/N` wrote."});
  }
  if (shards.files.empty()) return shards;
  std::ranges::stable_sort(shards.files, {},
                           [](const ShardFile& file) { return shard_of(file).number; });
  check_same_model(shards);
  check_numbers(shards);
  return shards;
}

}  // namespace rook::report
