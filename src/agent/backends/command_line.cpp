#include "backends/program.h"
#include "rook/support/environment.h"
#include "rook/support/error.h"

namespace rook::agent {
namespace {

namespace fs = std::filesystem;

fs::path from_folder(const std::string& word, const fs::path& folder) {
  if (word.starts_with("~/")) return fs::path(variable_or("HOME", "/")) / word.substr(2);
  return fs::absolute(folder / word).lexically_normal();
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool has_folder(const std::string& word) {
  return word.find('/') != std::string::npos;
}

}  // namespace

Words split_words(const std::string& line) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t offset = 0; offset < line.size(); ++offset) {
    const char character = line[offset];
    if (quote == 0 && (character == ' ' || character == '\t' || character == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (character == '\\' && quote != '\'' && offset + 1 < line.size()) {
      words.back() += line[++offset];
    } else if (quote != 0 && character == quote) {
      quote = 0;
    } else if (quote == 0 && (character == '\'' || character == '"')) {
      quote = character;
    } else {
      words.back() += character;
    }
  }
  if (quote != 0) throw Error("the agent's command has a quote that is never closed");
  return words;
}

std::string join_words(const Words& words) {
  constexpr std::string_view harmless =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./,:=+";
  std::string line;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && word.find_first_not_of(harmless) == std::string::npos;
    if (!line.empty()) line += ' ';
    line += is_plain ? word : shell_quote(word);
  }
  return line;
}

std::string anchor_command(const std::string& line, const fs::path& folder) {
  // One path, which needs no quotes whatever it holds.
  if (has_folder(line) && is_file(from_folder(line, folder))) {
    return join_words({from_folder(line, folder)});
  }
  Words words = split_words(line);
  for (std::string& word : words) {
    const fs::path path = from_folder(word, folder);
    // As in a shell, a program's bare name is never taken from the current folder.
    if (&word == &words.front() ? has_folder(word) : is_file(path)) word = path;
  }
  return join_words(words);
}

}  // namespace rook::agent
