#include "rook/evidence/store.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "rook/engine/same_call.h"
#include "rook/support/files.h"
#include "rook/support/text.h"

namespace rook::evidence {
namespace {

namespace fs = std::filesystem;

std::optional<unsigned> number_of(const fs::path& file) {
  const std::string stem = file.stem().string();
  if (file.extension() != ".json" || !stem.starts_with("cx_")) return std::nullopt;
  unsigned number = 0;
  const char* end = stem.data() + stem.size();
  const auto parsed = std::from_chars(stem.data() + 3, end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

bool same_step(const model::Step& left, const model::Step& right) {
  const auto same_call = [](const model::Call& one, const model::Call& other) {
    return engine::same_call(one, other);
  };
  return left.kind == right.kind && std::ranges::is_permutation(left.calls, right.calls, same_call);
}

bool same_finding(const Counterexample& left, const Counterexample& right) {
  const auto condition = [](const model::Rule& rule) {
    return rule.when ? rule.when->source() : "";
  };
  return left.scanned_module == right.scanned_module && left.rule.id == right.rule.id &&
         left.rule.scope == right.rule.scope &&
         left.rule.check_source() == right.rule.check_source() &&
         condition(left.rule) == condition(right.rule) &&
         std::ranges::equal(left.steps, right.steps, same_step);
}

bool holds(const fs::path& file, const Counterexample& counterexample) {
  try {
    return same_finding(load_counterexample(file), counterexample);
  } catch (const Error&) {
    // A damaged neighbour must not cost the user a new finding.
    return false;
  }
}

}  // namespace

Store::Store(const fs::path& repo) : folder_((repo / "rook/counterexamples").lexically_normal()) {}

std::vector<fs::path> Store::files() const {
  std::vector<fs::path> files;
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(folder_, no_folder)) {
    if (number_of(entry.path())) files.push_back(entry.path());
  }
  std::ranges::sort(files, {}, number_of);
  return files;
}

fs::path Store::find(const std::string& id_or_path) const {
  std::error_code ignored;
  for (const fs::path& file : {file_of(id_or_path), fs::path(id_or_path), folder_ / id_or_path}) {
    if (fs::exists(file, ignored) && !fs::is_directory(file, ignored)) return file;
  }
  std::vector<std::string> ids;
  for (const fs::path& file : files()) {
    ids.push_back(file.stem().string());
  }
  throw Error(fmt::format("there is no counterexample '{}' in {}", id_or_path, folder_.string()),
              ids.empty() ? "Give the path of a file, or the project's folder with --repo."
                          : suggest(id_or_path, ids));
}

fs::path Store::file_of(const std::string& id) const {
  return folder_ / (id + ".json");
}

std::optional<fs::path> Store::find_same(const Counterexample& counterexample) const {
  for (const fs::path& file : files()) {
    if (holds(file, counterexample)) return file;
  }
  return std::nullopt;
}

std::string Store::next_id(unsigned skipped) const {
  const std::vector<fs::path> saved = files();
  const unsigned highest = saved.empty() ? 0 : *number_of(saved.back());
  return fmt::format("cx_{:03}", highest + 1 + skipped);
}

Store::Saved Store::save(Counterexample& counterexample) const {
  // If another run takes the number first, it may have saved this very finding, so look again.
  for (unsigned skipped = 0;;) {
    counterexample.id = next_id(skipped);
    if (const auto same = find_same(counterexample)) {
      counterexample.id = same->stem().string();
      return {.file = *same};
    }
    const fs::path file = file_of(counterexample.id);
    if (write_new_file(file, serialise(counterexample))) return {.file = file, .is_new = true};
    if (next_id(skipped) == counterexample.id) ++skipped;
  }
}

}  // namespace rook::evidence
