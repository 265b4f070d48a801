#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "rook/expr/ast.h"
#include "rook/expr/expression.h"

namespace rook::expr {

// One unit is about the work of one operator, or of eight bytes read or built.
inline constexpr std::size_t max_cost = 10'000'000;

constexpr std::size_t cost_of_bytes(std::size_t bytes) {
  return bytes / 8;
}

std::size_t cost_of_arithmetic(const Number& left, const Number& right);

// Walks a tree, once.
//
// Results are pointers, so that reading a field copies nothing: one points into the scope, into the
// tree, or at the `slot` that the caller lends for a computed value. Null means failure, whose
// cause is kept here. Failures are not thrown, since `&&` and the like ignore them routinely.
class Evaluator {
 public:
  // Gives a macro's variable its value, for as long as this object lives.
  class Variable {
   public:
    Variable(Evaluator& evaluator, std::string_view name, const Value& value)
        : evaluator_(evaluator),
          name_(name),
          value_(value),
          outer_(std::exchange(evaluator.variables_, this)) {}
    ~Variable() { evaluator_.variables_ = outer_; }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;

   private:
    friend class Evaluator;
    Evaluator& evaluator_;
    std::string_view name_;
    const Value& value_;
    const Variable* outer_;
  };

  Evaluator(std::string_view source, const Scope& scope, std::size_t budget = max_cost)
      : source_(source), scope_(scope), budget_(budget) {}

  const Value* evaluate(const Node& node, Value& slot);
  // Empty on failure, which a result that is no boolean also is.
  std::optional<bool> test(const Node& node);
  // What a macro runs over: a list, or the list of a map's keys.
  const Value* evaluate_range(const Node& macro, Value& slot);

  // False, with a failure that nothing ignores, once the budget is spent.
  bool charge(const Node& node, std::size_t cost);
  std::nullptr_t fail(const Node& node, std::string message, std::string hint = {});
  // The last failure.
  ExpressionError error() const;

  const Scope& scope() const { return scope_; }
  std::string source_of(const Node& node) const;
  // "order.paid = 1".
  std::string subject(const Node& node, const Value& value) const;

 private:
  struct Failure {
    std::string message;
    std::size_t offset = 0;
    std::string hint;
    // The map that lacks a field. The search for a similar name waits until someone will read it.
    Value searched_map;
    std::string missing_field;
  };

  // evaluator.cpp
  const Value* look_up(const Node& node);
  const Value* build_list(const Node& node, Value& slot);
  const Value* build_map(const Node& node, Value& slot);
  const Value* call(const Node& node, Value& slot);

  // evaluate_access.cpp
  const Value* field(const Node& node, Value& slot);
  const Value* index(const Node& node, Value& slot);
  const Value* field_of(const Node& node, const Value& target, const std::string& name);
  const Value* item_of(const Node& node, const Value& list, const Value& position);
  std::nullptr_t fail_on_key(const Node& key_node, const Value& key);

  // evaluate_operators.cpp
  const Value* unary(const Node& node, Value& slot);
  const Value* binary(const Node& node, Value& slot);
  const Value* logical(const Node& node);
  const Value* equality(const Node& node, const Value& left, const Value& right);
  const Value* ordering(const Node& node, const Value& left, const Value& right);
  const Value* membership(const Node& node, const Value& item, const Value& container);
  const Value* arithmetic(const Node& node, const Value& left, const Value& right, Value& slot);
  const Value* concatenate(const Node& node, const Value& left, const Value& right, Value& slot);
  std::nullptr_t fail_to_compare(const Node& node, const Value& left, const Value& right,
                                 const Value* numeric_text);

  // evaluate_macros.cpp
  const Value* macro(const Node& node, Value& slot);
  const Value* quantify(const Node& node, const Value::List& items);
  const Value* exists_one(const Node& node, const Value::List& items);
  const Value* transform(const Node& node, const Value::List& items, Value& slot);

  static const Value* boolean(bool truth);

  std::string_view source_;
  const Scope& scope_;
  const Variable* variables_ = nullptr;
  std::size_t budget_;
  bool exhausted_ = false;
  std::optional<Failure> failure_;
};

}  // namespace rook::expr
