#include "inventory.h"

#include <algorithm>

#include "reading/file_kind.h"
#include "reading/words.h"
#include "rook/git/files.h"
#include "rook/support/encoding.h"
#include "rook/support/interrupt.h"
#include "rook/survey/pattern.h"

namespace rook::survey {
namespace {

struct Budget {
  std::size_t files;
  std::size_t bytes;
};

constexpr std::size_t max_file_bytes = 512 << 10;
constexpr Budget source_budget{4000, 12 << 20};
constexpr Budget test_budget{500, 2 << 20};
constexpr Budget note_budget{100, 1 << 20};
constexpr Budget manifest_budget{500, 2 << 20};

std::vector<std::string> list_own_files(const std::filesystem::path& repo) {
  std::vector<std::string> names;
  std::vector<std::string> foreign_folders;
  for (const auto& path : git::list_files(repo)) {
    auto name = path.generic_string();
    if (name.ends_with("/pyvenv.cfg")) foreign_folders.push_back(folder_of(name));
    // ROOK_HOME may lie inside the repo, with a copy of it in each workspace.
    if (const auto end = name.find("/.rook-run/"); end != std::string::npos) {
      foreign_folders.push_back(name.substr(0, end));
    }
    if (!is_foreign(name)) names.push_back(std::move(name));
  }
  for (const auto& folder : foreign_folders) {
    std::erase_if(names, [&](const std::string& name) { return is_within(name, folder); });
  }
  std::ranges::sort(names);
  return names;
}

bool is_minified(const SourceFile& file) {
  constexpr std::size_t longest_mean_line = 500;
  const std::size_t lines = std::ranges::count(file.text, '\n') + 1;
  return !language_name(file.name).empty() && file.text.size() / lines > longest_mean_line;
}

std::vector<SourceFile> read_kind(const Survey& survey, FileKind kind, Budget budget) {
  std::vector<std::tuple<int, int, std::string>> ranked;
  for (const auto& name : survey.names) {
    if (kind_of(name) != kind) continue;
    ranked.emplace_back(kind == FileKind::source ? -promise_of(name) : 0, depth_of(name), name);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), budget.files));
  std::vector<SourceFile> files;
  for (const auto& [rank, depth, name] : ranked) {
    throw_if_interrupted();
    try {
      SourceFile file{name,
                      read_as_text(survey.repo / name, std::min(max_file_bytes, budget.bytes))};
      if (file.text.find('\0') != std::string::npos || is_minified(file)) continue;
      budget.bytes -= std::min(budget.bytes, file.text.size());
      files.push_back(std::move(file));
    } catch (const Error&) {
      continue;  // Too large or unreadable: the survey does without it.
    }
  }
  return files;
}

}  // namespace

int promise_of(const std::string& name) {
  static const Pattern routing(
      R"((?i)(rout|controller|handler|endpoint|view|urls|\bapi\b|(main|app|application|server|manage)\.))");
  static const Pattern logic(R"((?i)(service|model|domain|logic|crud|store|schema|serializer))");
  static const Pattern browser(R"((^|/)(frontend|client|ui|components|templates)/)");
  if (is_peripheral(name) || browser.occurs_in(name)) return 0;
  if (routing.occurs_in(name)) return 3;
  return logic.occurs_in(name) ? 2 : 1;
}

Survey take_inventory(const std::filesystem::path& repo) {
  Survey survey{.repo = repo};
  survey.names = list_own_files(repo);
  survey.sources = read_kind(survey, FileKind::source, source_budget);
  survey.tests = read_kind(survey, FileKind::test, test_budget);
  survey.notes = read_kind(survey, FileKind::note, note_budget);
  survey.manifests = read_kind(survey, FileKind::manifest, manifest_budget);
  return survey;
}

}  // namespace rook::survey
