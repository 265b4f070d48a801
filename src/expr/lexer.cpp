#include "lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "rook/expr/expression.h"
#include "rook/support/text.h"
#include "syntax_hints.h"
#include "text_literal.h"

namespace rook::expr {
namespace {

// Longest first. Those from other languages are here so that they can be refused by name.
constexpr std::array long_symbols{
    "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "<>", "=>", "??", "**"};

constexpr std::array reserved_words{"as",   "break",     "const", "continue", "else",   "false",
                                    "for",  "function",  "if",    "import",   "in",     "let",
                                    "loop", "namespace", "null",  "package",  "return", "true",
                                    "var",  "void",      "while"};

bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_hexadecimal_digit(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

}  // namespace

bool is_identifier(std::string_view word) {
  return !word.empty() && !is_digit(word.front()) && std::ranges::all_of(word, is_word_character);
}

bool is_reserved(std::string_view word) {
  return std::ranges::count(reserved_words, word) > 0 || is_foreign_constant(word);
}

Lexer Lexer::in_template(std::string_view source, std::size_t offset) {
  Lexer lexer(source);
  lexer.offset_ = offset;
  lexer.in_template_ = true;
  return lexer;
}

Token Lexer::next() {
  skip_spaces_and_comments();
  Token token{.offset = offset_};
  if (offset_ == source_.size()) return token;

  token.kind = Token::Kind::literal;
  if (starts_text_literal(source_.substr(offset_))) {
    token.value = read_text_literal(source_, offset_);
  } else if (peek() == '0' && (peek(1) == 'x' || peek(1) == 'X') && is_hexadecimal_digit(peek(2))) {
    token.value = read_hexadecimal();
  } else if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
    token.value = read_decimal();
  } else if (is_word_character(peek())) {
    token.kind = Token::Kind::word;
    skip_while(is_word_character);
  } else {
    token.kind = Token::Kind::symbol;
    skip_symbol();
  }
  token.text = source_.substr(token.offset, offset_ - token.offset);
  return token;
}

char Lexer::peek(std::size_t ahead) const {
  return offset_ + ahead < source_.size() ? source_[offset_ + ahead] : '\0';
}

void Lexer::skip_while(bool (*belongs)(char)) {
  while (belongs(peek())) {
    ++offset_;
  }
}

void Lexer::skip_spaces_and_comments() {
  skip_while(is_space);
  while (peek() == '/' && peek(1) == '/') {
    auto comment = source_.substr(offset_, source_.find('\n', offset_) - offset_);
    if (in_template_) comment = comment.substr(0, comment.find("}}"));
    offset_ += comment.size();
    skip_while(is_space);
  }
}

Number Lexer::read_hexadecimal() {
  const auto start = offset_;
  offset_ += 2;
  skip_while(is_hexadecimal_digit);
  std::uint64_t integer = 0;
  const auto read =
      std::from_chars(source_.data() + start + 2, source_.data() + offset_, integer, 16);
  if (read.ec != std::errc()) {
    throw ExpressionError("a hexadecimal number has at most 16 digits", start);
  }
  return *Number::parse(std::to_string(integer));
}

Number Lexer::read_decimal() {
  const auto start = offset_;
  skip_while(is_digit);
  if (peek() == '.' && is_digit(peek(1))) {
    ++offset_;
    skip_while(is_digit);
  }
  const std::size_t exponent_start = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
  if ((peek() == 'e' || peek() == 'E') && is_digit(peek(exponent_start))) {
    offset_ += exponent_start;
    skip_while(is_digit);
  }
  const auto number = Number::parse(source_.substr(start, offset_ - start));
  if (!number) {
    throw ExpressionError("this number is out of range", start,
                          "a number may have 1,000 digits, and an exponent of up to 1,000");
  }
  return *number;
}

void Lexer::skip_symbol() {
  const auto rest = source_.substr(offset_);
  const auto* const symbol =
      std::ranges::find_if(long_symbols, [&](const char* text) { return rest.starts_with(text); });
  const auto length =
      symbol == long_symbols.end() ? character_offset(rest, 1) : std::string_view(*symbol).size();
  offset_ += length;
}

}  // namespace rook::expr
