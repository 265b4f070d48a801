#include "session/words.h"

#include <histedit.h>

#include <cstdlib>
#include <memory>

namespace rook::cli {

std::optional<Words> split_words(const std::string& line) {
  const std::unique_ptr<Tokenizer, decltype(&tok_end)> tokenizer(tok_init(nullptr), tok_end);
  int count = 0;
  const char** found = nullptr;
  if (tok_str(tokenizer.get(), line.c_str(), &count, &found) != 0) return std::nullopt;

  Words words(found, found + count);
  const char* home = std::getenv("HOME");
  for (std::string& word : words) {
    if (home != nullptr && word.starts_with("~/")) word.replace(0, 1, home);
  }
  return words;
}

std::string escape_word(const std::string& text) {
  std::string escaped;
  for (const char symbol : text) {
    if (std::string_view(" '\"\\").find(symbol) != std::string_view::npos) escaped += '\\';
    escaped += symbol;
  }
  return escaped;
}

}  // namespace rook::cli
