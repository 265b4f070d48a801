#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "infer/code/tokens.h"
#include "rook/support/error.h"

namespace rook::lawmaker::infer {

// A line of code with the lines that continue it. Blocks are told by their indentation.
struct Statement {
  int line = 0;
  int indent = 0;
  std::vector<Token> tokens;
  std::string citation;
  const Statement* parent = nullptr;
  const Statement* previous = nullptr;  // In the same block.
  std::span<const Statement> body;      // At every depth.

  // It starts with `if`, `else`, `for`, `try` or the like.
  bool is_control() const;
  bool is_loop() const;
  // Whether it assigns to the field with this key, or changes what it holds.
  bool writes(const std::string& key) const;
  bool names(const std::string& key) const;
};

// A line of a comment, a docstring or a long text.
struct Remark {
  int line = 0;
  std::string text;
  std::string citation;
};

// Its statements point at each other, so it can be moved but not copied.
struct Listing {
  explicit Listing(const SourceFile& source);
  Listing(Listing&&) = default;

  std::string file;
  std::vector<Statement> statements;
  std::vector<Remark> remarks;
};

// "path/to/file.py:12: the line's text".
std::string cite_line(const std::string& file, int line, std::string_view text);

// What the nearest earlier statement assigned to the variable; empty if none did.
Tokens definition_of(const std::string& variable, const Statement& use);
// Whether the name is a parameter or variable of a function around the statement.
bool is_local(const std::string& variable, const Statement& use);

}  // namespace rook::lawmaker::infer
