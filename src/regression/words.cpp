#include "words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <functional>

#include "rook/support/text.h"

namespace rook::regression {
namespace {

constexpr std::size_t comment_width = 100;

bool is_ascii_alphanumeric(char character) {
  return character > 0 && std::isalnum(character) != 0;
}

// JavaScript ends a line at U+2028 and U+2029.
std::string escape_line_separators(std::string text) {
  for (const auto& [raw, escaped] : {std::pair{"\u2028", "\\u2028"}, {"\u2029", "\\u2029"}}) {
    for (auto at = text.find(raw); at != std::string::npos; at = text.find(raw, at)) {
      text.replace(at, std::string_view(raw).size(), escaped);
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  auto begin = text.find_first_not_of(separators);
  while (begin != std::string_view::npos) {
    const auto end = text.find_first_of(separators, begin);
    words.emplace_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

bool is_listed(std::string_view word, std::string_view list) {
  const auto words = split_words(list);
  return std::ranges::find(words, word) != words.end();
}

std::string to_identifier(std::string_view name) {
  std::string spaced(name);
  std::ranges::replace_if(spaced, std::not_fn(is_ascii_alphanumeric), ' ');
  auto words = split_words(spaced);
  if (words.empty() || std::isdigit(words.front().front()) != 0) {
    words.insert(words.begin(), "the");
  }
  return fmt::format("{}", fmt::join(words, "_"));
}

std::string to_camel_case(std::string_view snake_case) {
  std::string name;
  for (std::string& word : split_words(snake_case, "_")) {
    if (!name.empty()) word.front() = static_cast<char>(std::toupper(word.front()));
    name += word;
  }
  return name;
}

std::string escape_text(std::string_view text, std::string_view quotes) {
  std::string escaped;
  for (const char character : to_valid_utf8(std::string(text))) {
    const auto code = static_cast<unsigned char>(character);
    if (character == '\n') {
      escaped += "\\n";
    } else if (std::iscntrl(code) != 0) {
      escaped += fmt::format("\\x{:02x}", code);
    } else {
      if (character == '\\' || quotes.find(character) != std::string_view::npos) escaped += '\\';
      escaped += character;
    }
  }
  return escape_line_separators(escaped);
}

std::string to_comment(std::string_view text, std::string_view marker) {
  const std::string safe = escape_line_separators(printable(to_valid_utf8(std::string(text))));
  std::string comment;
  std::string line(marker);
  for (const std::string& word : split_words(safe)) {
    if (line != marker && count_characters(line) + count_characters(word) >= comment_width) {
      comment += line + '\n';
      line = marker;
    }
    line += ' ' + word;
  }
  return comment + line + '\n';
}

}  // namespace rook::regression
