#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rook/support/error.h"
#include "rook/value/value.h"

namespace rook::expr {

struct Node;

// An expression or template that cannot be parsed or evaluated.
class ExpressionError : public Error {
 public:
  ExpressionError(const std::string& message, std::size_t offset, std::string hint = {})
      : Error(message, std::move(hint)), offset_(offset) {}

  // In bytes, from the start of the text that was parsed (for a template, the whole template).
  std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

// What an expression can see. Names and the parent are borrowed, and must outlive the scope.
class Scope {
 public:
  explicit Scope(const Scope* parent = nullptr) : parent_(parent) {}

  // Replaces an earlier binding of the name in this scope, and hides the parent's.
  void bind(std::string_view name, Value value);
  const Value* find(std::string_view name) const;
  // Every name that find() knows, sorted.
  std::vector<std::string> names() const;

  // The Unix time from which date() and datetime() count. Inherited from the parent; by default,
  // the last midnight in UTC.
  void set_midnight(std::int64_t unix_time) { midnight_ = unix_time; }
  std::int64_t midnight() const;

 private:
  const Scope* parent_;
  std::vector<std::pair<std::string_view, Value>> bindings_;
  std::optional<std::int64_t> midnight_;
};

// One use of a name from the scope, with the fields that are taken from it by `.x` or `['x']`:
// `before.order.paid` gives {"before", "order", "paid"}. A macro's own variable is not one.
struct Reference {
  std::vector<std::string> path;
  std::size_t offset = 0;
  bool only_tested = false;  // It is the argument of has().
};

// Parsed once; cheap to copy, and safe to evaluate from several threads.
class Expression {
 public:
  // Also refuses unknown functions, wrong argument counts and bad literal regular expressions.
  static Expression parse(std::string_view source);

  Value evaluate(const Scope& scope) const;
  // As evaluate, but a result that is no boolean is an error.
  bool test(const Scope& scope) const;

  // Why a boolean expression came out as it did, as the facts that decided it with their values
  // filled in: "order.refunded_total = 2 > order.paid = 1". Never throws.
  std::string explain(const Scope& scope) const;

  const std::string& source() const;
  const Node& root() const;
  const std::vector<Reference>& references() const;

 private:
  struct Parsed;
  std::shared_ptr<const Parsed> parsed_;
};

// Letters, digits and underscores, not starting with a digit.
bool is_identifier(std::string_view word);
// A keyword or reserved word of the language, which no variable can be called.
bool is_reserved(std::string_view word);

}  // namespace rook::expr
