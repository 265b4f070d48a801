#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language.h"
#include "rook/expr/ast.h"

namespace rook::regression {

// Puts expressions and templates in a test's language, and notes which names they use: one
// translator serves the body of one function.
class Translator {
 public:
  explicit Translator(Language& language) : language_(language) {}

  Term translate(const expr::Node& node);
  Term literal(const Value& value);
  // Keeps the value's type if the template is exactly one expression.
  Code translate(const expr::Template& source);
  Code translate(const model::ValueTemplate& source);
  // Always text; `helper` is the function that fills the values in.
  Code interpolate(const expr::Template& source, std::string_view helper);

  // In the order of their first use.
  const Names& free_names() const { return free_names_; }

 private:
  Term name(const std::string& name);
  Term binary(const expr::Node& node);
  Term macro(const expr::Node& node);
  Term map(const std::vector<expr::Node>& keys_and_values);
  Code map(const Entries& entries);
  Codes translate_all(const std::vector<expr::Node>& nodes);
  void add_operands(const expr::Node& node, const std::string& symbol, Codes& operands);

  Language& language_;
  Names free_names_;
  Names macro_variables_;
};

// Whether the template holds no expression.
bool is_constant(const expr::Template& source);

}  // namespace rook::regression
