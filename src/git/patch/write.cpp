#include <fmt/format.h>

#include "library.h"
#include "patch/quoting.h"
#include "rook/git/patch.h"

namespace rook::git {
namespace {

using Side = std::optional<File>;

constexpr std::string_view binary_start = "GIT binary patch\n";
constexpr std::size_t full_id_digits = 40;
constexpr std::size_t short_id_digits = 7;

std::string_view content_of(const Side& side) {
  return side ? std::string_view(side->content) : "";
}

// The hunks or the binary data. libgit2's headers know nothing of a buffer's mode, and GNU patch
// misreads a name with a space in them.
std::string body(std::string_view old_content, std::string_view new_content) {
  if (old_content == new_content) return {};
  constexpr std::string_view action = "compare two versions of a file";
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_SHOW_BINARY | GIT_DIFF_INDENT_HEURISTIC;
  Owned<git_patch, git_patch_free> patch;
  check(git_patch_from_buffers(patch.out(), old_content.data(), old_content.size(), nullptr,
                               new_content.data(), new_content.size(), nullptr, &options),
        action);
  Buffer buffer;
  check(git_patch_to_buf(buffer.out(), patch.get()), action);
  const std::string text = buffer.text();
  return text.substr(std::min(text.find("@@ -"), text.find(binary_start)));
}

std::string id_of(const Side& side, std::size_t digits) {
  return side ? to_hex(blob_id(side->content)).substr(0, digits) : std::string(digits, '0');
}

std::string mode_text(const File& file) {
  return fmt::format("{:o}", static_cast<unsigned>(mode_of(file.kind)));
}

std::string mode_lines(const Side& old_file, const Side& new_file) {
  if (!old_file) return fmt::format("new file mode {}\n", mode_text(*new_file));
  if (!new_file) return fmt::format("deleted file mode {}\n", mode_text(*old_file));
  if (old_file->kind == new_file->kind) return {};
  return fmt::format("old mode {}\nnew mode {}\n", mode_text(*old_file), mode_text(*new_file));
}

std::string header_name(const Side& side, const std::string& name) {
  if (!side) return "/dev/null";
  return name.find(' ') == std::string::npos ? name : name + '\t';
}

std::string describe(const std::string& path, const Side& old_file, const Side& new_file) {
  const std::string old_name = quote_name("a/" + path);
  const std::string new_name = quote_name("b/" + path);
  const std::string modes = mode_lines(old_file, new_file);
  const std::string change = body(content_of(old_file), content_of(new_file));
  std::string text = fmt::format("diff --git {} {}\n{}", old_name, new_name, modes);
  if (old_file && new_file && change.empty()) return text;

  const bool is_binary = change.starts_with(binary_start);
  const std::size_t digits = is_binary ? full_id_digits : short_id_digits;
  text += fmt::format("index {}..{}{}\n", id_of(old_file, digits), id_of(new_file, digits),
                      modes.empty() ? ' ' + mode_text(*new_file) : "");
  if (!is_binary && !change.empty()) {
    text += fmt::format("--- {}\n+++ {}\n", header_name(old_file, old_name),
                        header_name(new_file, new_name));
  }
  return text + change;
}

}  // namespace

std::string write_patch(const Changes& changes, const FileSource& before) {
  start_library();
  std::string patch;
  for (const auto& [path, new_file] : changes) {
    const Side old_file = before(path);
    if (old_file == new_file) continue;
    const bool changes_type =
        old_file && new_file &&
        (old_file->kind == File::Kind::link) != (new_file->kind == File::Kind::link);
    if (changes_type) patch += describe(path, old_file, std::nullopt);
    patch += describe(path, changes_type ? std::nullopt : old_file, new_file);
  }
  return patch;
}

}  // namespace rook::git
