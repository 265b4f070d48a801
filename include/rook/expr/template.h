#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/expr/expression.h"

namespace rook::expr {

// Text with `{{ expression }}` in it. Throws ExpressionError.
class Template {
 public:
  // Either literal text or an expression.
  struct Part {
    std::string text;
    std::optional<Expression> expression;
    std::size_t offset = 0;  // Of the text, or of the expression's source, in the template.
  };

  static Template parse(std::string_view source);

  // Keeps the value's type if the template is exactly one expression; else gives text.
  Value evaluate(const Scope& scope) const;
  // Always gives text.
  std::string render(const Scope& scope) const;

  bool is_single_expression() const;
  const std::string& source() const { return source_; }
  const std::vector<Part>& parts() const { return parts_; }
  // With offsets into the template.
  std::vector<Reference> references() const;

 private:
  std::string source_;
  std::vector<Part> parts_;
};

}  // namespace rook::expr
