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
  return left.rule.id == right.rule.id && left.rule.scope == right.rule.scope &&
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
  for (const fs::path& file :
       {folder_ / (id_or_path + ".json"), fs::path(id_or_path), folder_ / id_or_path}) {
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

Store::Saved Store::save(Counterexample& counterexample) const {
  // If another run takes the number first, it may have saved this very finding, so look again.
  for (unsigned number = 1;; ++number) {
    for (const fs::path& file : files()) {
      number = std::max(number, *number_of(file) + 1);
      if (!holds(file, counterexample)) continue;
      counterexample.id = file.stem().string();
      return {.file = file};
    }
    counterexample.id = fmt::format("cx_{:03}", number);
    const fs::path file = folder_ / (counterexample.id + ".json");
    if (write_new_file(file, serialise(counterexample))) return {.file = file, .is_new = true};
  }
}

}  // namespace rook::evidence
