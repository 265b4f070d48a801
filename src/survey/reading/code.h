#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reading/lexer.h"
#include "rook/support/error.h"
#include "rook/survey/pattern.h"

namespace rook::survey {

// A match of a pattern that ends in an opening bracket, with what is inside the brackets.
struct Call {
  Match head;
  Span whole;
  std::vector<Span> arguments;
};

// A source file, understood as far as its comments, literals, brackets and indentation go.
class Code {
 public:
  explicit Code(const SourceFile& file);

  const std::string& name() const { return name_; }
  Language language() const { return language_; }
  const std::string& text() const { return lexed_.text; }
  const std::string& shape() const { return lexed_.shape; }
  const std::vector<Span>& literals() const { return lexed_.literals; }
  Span whole() const { return {0, text().size()}; }
  std::string_view text(Span span) const;
  std::string_view shape(Span span) const;

  int line_at(std::size_t offset) const;
  std::size_t line_start(std::size_t offset) const;
  // The offset after the bracket that closes this one.
  std::size_t after_brackets(std::size_t opening) const;
  // The comma-separated parts inside the brackets that open here.
  std::vector<Span> parts(std::size_t opening) const;
  // From here to the next comma, semicolon or line end outside brackets.
  Span item_from(std::size_t offset) const;
  // The statement that starts here, with its body; in Python, a decorator with what it decorates.
  Span block_from(std::size_t offset) const;

  std::vector<Call> calls(const Pattern& head) const;
  std::vector<Call> calls(const Pattern& head, Span within) const;
  // The value of `name=value` or `name: value` among the parts.
  std::optional<Span> named(const std::vector<Span>& parts, std::string_view name) const;
  // The argument at this index, unless it is a named one; else the one with this name.
  std::optional<Span> argument(const Call& call, std::size_t index, std::string_view name) const;

 private:
  std::size_t find_outside_brackets(std::string_view stops, std::size_t from) const;
  Span trimmed(Span span) const;
  Span indented_block_from(std::size_t offset) const;

  std::string name_;
  Language language_;
  Lexed lexed_;
  std::vector<std::size_t> line_starts_;
  std::unordered_map<std::size_t, std::size_t> closers_;
};

}  // namespace rook::survey
