#include "patch/parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "library.h"
#include "patch/quoting.h"
#include "patch/reader.h"

namespace rook::git {
namespace {

constexpr std::string_view git_header = "diff --git ";
constexpr std::string_view no_file = "/dev/null";
constexpr auto npos = std::string_view::npos;

bool take_lead(std::string_view& line, std::string_view lead) {
  if (!line.starts_with(lead)) return false;
  line.remove_prefix(lead.size());
  return true;
}

// A tab parts the name from a time.
std::string read_name(std::string_view text) {
  if (text.starts_with('"')) return take_quoted_name(text);
  return std::string(text.substr(0, text.find('\t')));
}

// Names may hold spaces. Where these two differ by more than a/ and b/, later lines repeat them.
void read_git_names(std::string_view names, FilePatch& file) {
  if (names.starts_with('"')) {
    file.old_name = take_quoted_name(names);
    take_lead(names, " ");
    file.new_name = read_name(names);
    return;
  }
  const std::size_t middle = names.size() / 2;
  const std::size_t gap = !names.empty() && names[middle] == ' ' ? middle : names.find(' ');
  file.old_name = names.substr(0, gap);
  file.new_name = read_name(gap == npos ? names : names.substr(gap + 1));
}

File::Kind read_mode(std::string_view text, const PatchReader& reader) {
  unsigned mode = 0;
  std::from_chars(text.begin(), text.end(), mode, 8);
  if (mode == GIT_FILEMODE_COMMIT) {
    throw reader.mistake("it changes a submodule", "Fix the submodule in its own repository.");
  }
  return kind_of(mode);
}

// Returns false at a line that is not among those which follow "diff --git".
bool read_git_detail(const PatchReader& reader, FilePatch& file) {
  std::string_view line = reader.peek();
  if (take_lead(line, "new file mode ")) {
    file.creates = true;
    file.kind = read_mode(line, reader);
  } else if (take_lead(line, "new mode ")) {
    file.kind = read_mode(line, reader);
  } else if (take_lead(line, "deleted file mode ")) {
    file.deletes = true;
    read_mode(line, reader);
  } else if (take_lead(line, "rename from ") || take_lead(line, "copy from ")) {
    file.renames = reader.peek().starts_with("rename");
    file.copies = !file.renames;
    file.old_name = read_name(line);
  } else if (take_lead(line, "rename to ") || take_lead(line, "copy to ")) {
    file.new_name = read_name(line);
  } else if (take_lead(line, "index ")) {
    if (const std::size_t gap = line.find(' '); gap != npos)
      read_mode(line.substr(gap + 1), reader);
  } else {
    return line.starts_with("old mode ") || line.starts_with("similarity index ") ||
           line.starts_with("dissimilarity index ");
  }
  return true;
}

// `diff -N` dates a missing file at the epoch, in the local time zone.
bool is_missing(std::string_view header) {
  return read_name(header) == no_file || header.find("\t1970-01-01 ") != npos ||
         header.find("\t1969-12-31 ") != npos;
}

bool has_only(const FilePatch& file, char sign) {
  const auto has_sign = [&](const HunkLine& line) { return line.sign == sign; };
  return file.hunks.size() == 1 && std::ranges::all_of(file.hunks.front().lines, has_sign);
}

void read_text_change(PatchReader& reader, FilePatch& file) {
  const std::string_view old_header = without_line_end(reader.take()).substr(4);
  const std::string_view raw_new_header = reader.take();
  const std::string_view new_header = without_line_end(raw_new_header).substr(4);
  if (!file.renames && !file.copies) {
    if (read_name(old_header) != no_file) file.old_name = read_name(old_header);
    if (read_name(new_header) != no_file) file.new_name = read_name(new_header);
  }
  file.hunks = reader.take_hunks(file.new_name.empty() ? file.old_name : file.new_name,
                                 raw_new_header.ends_with("\r\n"));
  file.creates = file.creates || (is_missing(old_header) && has_only(file, '+'));
  file.deletes = file.deletes || (is_missing(new_header) && has_only(file, '-'));
}

// Two blocks, each ended by an empty line: the change and its reverse.
std::string take_binary_data(PatchReader& reader) {
  std::string data = fmt::format("{}\n", without_line_end(reader.take()));
  while (reader.peek().starts_with("literal ") || reader.peek().starts_with("delta ")) {
    while (!reader.peek().empty())
      data += fmt::format("{}\n", without_line_end(reader.take()));
    data += '\n';
    if (!reader.at_end()) reader.take();
  }
  return data;
}

FilePatch read_git_file(PatchReader& reader) {
  FilePatch file;
  file.from_git = true;
  read_git_names(without_line_end(reader.take()).substr(git_header.size()), file);
  std::string_view last_detail;
  while (read_git_detail(reader, file))
    last_detail = without_line_end(reader.take());

  if (reader.at_file_names()) {
    read_text_change(reader, file);
  } else if (reader.peek() == "GIT binary patch") {
    file.binary = fmt::format("{}\n{}", last_detail, take_binary_data(reader));
  } else if (reader.peek().starts_with("--- ")) {
    throw reader.mistake(fmt::format("no hunk follows the names of {}", file.new_name));
  }
  return file;
}

// Lines that tell of a change which the patch does not hold in a form that can be applied.
void refuse_lost_change(const PatchReader& reader) {
  const std::string_view line = reader.peek();
  if (line.starts_with("Binary files ") && line.ends_with(" differ")) {
    throw reader.mistake("it names a binary file, but does not hold its content",
                         "Make the patch with `git diff --binary`.");
  }
  if (line.starts_with("diff --cc ")) throw reader.mistake("it shows a merge, not a change");
  if (line.starts_with("@@ -")) throw reader.mistake("this hunk belongs to no file");
}

}  // namespace

std::vector<FilePatch> parse_patch(std::string_view patch) {
  std::vector<FilePatch> files;
  PatchReader reader(patch);
  while (!reader.at_end()) {
    if (reader.peek().starts_with(git_header)) {
      files.push_back(read_git_file(reader));
    } else if (reader.at_file_names()) {
      read_text_change(reader, files.emplace_back());
    } else {
      refuse_lost_change(reader);
      reader.take();
    }
  }
  if (files.empty() && patch.find_first_not_of(" \t\r\n") != npos) {
    throw Error("the patch holds no unified diff",
                "Make it with `git diff --no-color`, `git format-patch` or `diff -u`.");
  }
  return files;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string_view without_line_end(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace rook::git
