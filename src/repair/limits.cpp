#include "rook/repair/limits.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "rook/support/text.h"

namespace rook::repair {
namespace {

namespace fs = std::filesystem;

bool is_test(const std::string& path) {
  static const RE2 test(
      R"((^|/)(tests?|specs?|__tests__|__mocks__|__snapshots__|e2e|testdata|cypress)/)"
      R"(|(^|/)(test[_-][^/]*|tests?\.\w+)$|[._-](tests?|spec)\.\w+$)"
      R"(|(Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|php|swift)$)");
  return RE2::PartialMatch(path, test);
}

// Even a new one of these changes what the existing tests do.
bool steers_tests(const std::string& path) {
  static const RE2 setting(
      R"((^|/)(conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|(site|user)customize\.py|\.mocharc[^/]*|)"
      R"((jest|vitest|ava|playwright)\.(config|setup)\.\w+|\.rspec|phpunit\.xml[^/]*)$)");
  return RE2::PartialMatch(path, setting);
}

// The files that a command runs, as against those that it only reads: `sh check.sh`, `make`,
// `python -m unittest checks`.
std::vector<fs::path> scripts_of(const expr::Template& command) {
  static const RE2 token(R"(([\w./-]+|[;&|\n]))");
  static const RE2 runner(R"([;&|\n]|(.*/)?((ba|z)?sh|python[\d.]*|node|ruby|unittest|pytest))");
  std::vector<fs::path> scripts;
  std::string previous = ";";
  re2::StringPiece rest(command.source());
  for (std::string word; RE2::FindAndConsume(&rest, token, &word);) {
    if (word.starts_with('-')) continue;
    if (!RE2::FullMatch(std::exchange(previous, word), runner)) continue;
    scripts.push_back(fs::path(word).lexically_normal());
    if (word == "make") scripts.insert(scripts.end(), {"Makefile", "makefile", "GNUmakefile"});
    std::ranges::replace(word, '.', '/');
    scripts.emplace_back(word + ".py");
  }
  return scripts;
}

bool is_link(const std::optional<git::File>& file) {
  return file && file->kind == git::File::Kind::link;
}

}  // namespace

Limits::Limits(const Source& source, const model::Model& model)
    : source_(source), test_scripts_(scripts_of(model.app.test)) {
  std::error_code ignored;
  model_file_ = fs::relative(model.source.name, source.folder(), ignored);
  // `python app.py --self-test` does not make the app a test.
  for (const fs::path& path : scripts_of(model.app.start)) {
    std::erase(test_scripts_, path);
  }
}

std::optional<std::string> Limits::objection_to(const fs::path& path) const {
  const bool is_plain = !path.empty() && path.is_relative() && path.has_filename() &&
                        path == path.lexically_normal() && *path.begin() != ".." && path != ".";
  if (!is_plain) return "is no file inside the project";
  // Some file systems ignore case.
  const fs::path lowered = lower_ascii(path);
  if (std::ranges::count(lowered, fs::path(".git")) > 0) return "is git's own";
  if (*lowered.begin() == "rook" || *lowered.begin() == ".rook-run" || path == model_file_) {
    return "is rook's own: a fix may not change the rules or the tests that judge it";
  }
  for (fs::path above = path.parent_path(); !above.empty(); above = above.parent_path()) {
    if (source_.read(above)) return fmt::format("is behind {}, which is no folder", above.string());
  }
  const std::optional<git::File> existing = source_.read(path);
  if (is_link(existing)) return "is a symbolic link, which could lead anywhere";
  if (steers_tests(path)) return "sets up the project's tests, which a fix may not change";
  if (existing && (is_test(path) || std::ranges::count(test_scripts_, path) > 0)) {
    return "is an existing test, which a fix may not change";
  }
  return std::nullopt;
}

std::vector<std::string> Limits::violations(const git::Changes& patch,
                                            const std::vector<std::string>* approved) const {
  std::vector<std::string> found;
  for (const git::FileChange& change : patch) {
    std::optional<std::string> objection = objection_to(change.path);
    if (!objection && is_link(change.file)) {
      objection = "would be a symbolic link, which could lead anywhere";
    }
    if (!objection && approved != nullptr &&
        std::ranges::count(*approved, change.path.string()) == 0) {
      objection = "is not among the approved files";
    }
    if (objection) found.push_back(fmt::format("{} {}", change.path.string(), *objection));
  }
  return found;
}

}  // namespace rook::repair
