#include "roles/edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/secrets.h"

namespace rook::repair {
namespace {

// The agent is shown lines without their ends.
std::string with_line_ends_of(const std::string& file, std::string text) {
  std::erase(text, '\r');
  if (file.find("\r\n") == std::string::npos) return text;
  std::string converted;
  for (const char symbol : text) {
    if (symbol == '\n') converted += '\r';
    converted += symbol;
  }
  return converted;
}

// What is wrong, if it does not apply.
std::optional<std::string> apply_edit(const Edit& edit, std::optional<git::File>& file) {
  const std::string content = file ? file->content : "";
  const bool writes_mask = edit.replace.find(Secrets::mask) != std::string::npos;
  if (writes_mask && content.find(Secrets::mask) == std::string::npos) {
    return fmt::format("{} stands for a withheld value; leave its line out of the edit",
                       Secrets::mask);
  }
  if (edit.find.empty()) {
    if (file) return "`find` is empty, but the file exists";
    file = git::File{edit.replace};
    return std::nullopt;
  }
  if (!file) return "there is no such file; leave `find` empty to make it";
  const std::string wanted = with_line_ends_of(content, edit.find);
  const std::size_t start = content.find(wanted);
  if (start == std::string::npos) {
    return "`find` is not in the file; copy it exactly, without the line numbers";
  }
  if (content.find(wanted, start + 1) != std::string::npos) {
    return "`find` is in the file more than once; quote more lines";
  }
  file->content.replace(start, wanted.size(), with_line_ends_of(content, edit.replace));
  return std::nullopt;
}

}  // namespace

Edited apply_edits(const std::vector<Edit>& edits, const git::FileSource& before) {
  Edited edited;
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const Edit& edit = edits[index];
    auto change = std::ranges::find(edited.patch, edit.file, &git::FileChange::path);
    if (change == edited.patch.end()) {
      change = edited.patch.insert(change, {edit.file, before(edit.file)});
    }
    if (const auto problem = apply_edit(edit, change->file)) {
      edited.problems.push_back(
          fmt::format("edit {}, of {}: {}", index + 1, edit.file.string(), *problem));
    }
  }
  std::erase_if(edited.patch,
                [&](const git::FileChange& change) { return change.file == before(change.path); });
  return edited;
}

}  // namespace rook::repair
