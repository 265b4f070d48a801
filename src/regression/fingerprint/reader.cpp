#include "reader.h"

#include <algorithm>
#include <cctype>

#include "rook/support/text.h"
#include "words.h"

namespace rook::regression {
namespace {

using Kind = Token::Kind;

constexpr std::string_view long_operators =
    "=== !== **= //= ... <<= >>= >>> &&= ||= ?\?= == != <= >= => -> := ** // << >> && || ?? ?. "
    "++ -- += -= *= /= %= &= |= ^=";

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= 0x80;
}

}  // namespace

bool Reader::at_word() const {
  return !rest_.empty() && is_word_letter(static_cast<unsigned char>(rest_.front()));
}

bool Reader::take(std::string_view start) {
  if (!rest_.starts_with(start)) return false;
  rest_.remove_prefix(start.size());
  return true;
}

std::string_view Reader::take_count(std::size_t count) {
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::string_view Reader::take_until(std::string_view end) {
  return take_count(rest_.find(end));
}

std::string_view Reader::take_word() {
  const auto* end = std::ranges::find_if_not(rest_, is_word_letter);
  return take_count(static_cast<std::size_t>(end - rest_.begin()));
}

std::string Reader::take_escape() {
  std::string letter(take_count(1));
  if (letter == "'" || letter == "\"") return letter;
  std::string digits;
  const std::size_t most = letter == "x" ? 2 : letter == "u" ? 4 : letter == "U" ? 8 : 0;
  while (digits.size() < most && !rest_.empty() &&
         std::isxdigit(static_cast<unsigned char>(rest_.front())) != 0) {
    digits += take_count(1);
  }
  return "\\" + letter + lower_ascii(digits);
}

std::string Reader::take_quoted(std::string_view quote) {
  std::string body;
  while (!rest_.empty() && !take(quote)) {
    body += take("\\") ? take_escape() : std::string(take_count(1));
  }
  return body;
}

void Reader::add_word(std::string_view word) {
  const bool is_field = !tokens.empty() && (tokens.back().is(".") || tokens.back().is("?."));
  const bool is_number = std::isdigit(static_cast<unsigned char>(word.front())) != 0;
  const bool is_keyword = !is_field && is_listed(word, keywords_);
  tokens.push_back({is_keyword ? Kind::symbol : Kind::word,
                    is_number ? lower_ascii(std::string(word)) : std::string(word)});
}

void Reader::add_punctuation() {
  static const std::vector<std::string> operators = split_words(long_operators);
  for (const std::string& symbol : operators) {
    if (!take(symbol)) continue;
    tokens.push_back({Kind::symbol, symbol});
    return;
  }
  std::string letter(take_count(1));
  Kind kind = Kind::symbol;
  if (letter.find_first_of("([{") == 0) kind = Kind::open;
  if (letter.find_first_of(")]}") == 0) kind = Kind::close;
  tokens.push_back({kind, std::move(letter)});
}

}  // namespace rook::regression
