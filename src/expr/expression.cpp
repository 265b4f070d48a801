#include "rook/expr/expression.h"

#include "evaluator.h"
#include "explain.h"
#include "parser.h"
#include "references.h"

namespace rook::expr {
namespace {

// Number throws when one outgrows its limit. Like the cost limit, that ends the whole evaluation.
template <typename Evaluate>
auto within_number_limit(const Node& root, const Evaluate& evaluate) {
  try {
    return evaluate();
  } catch (const Error& error) {
    throw ExpressionError(error.what(), root.begin, error.hint());
  }
}

}  // namespace

struct Expression::Parsed {
  std::string source;
  Node root;
  std::vector<Reference> references;
};

Expression Expression::parse(std::string_view source) {
  Parsed parsed{.source = std::string(source), .root = parse_tree(source)};
  parsed.references = find_references(parsed.root);
  Expression expression;
  expression.parsed_ = std::make_shared<const Parsed>(std::move(parsed));
  return expression;
}

Value Expression::evaluate(const Scope& scope) const {
  Evaluator evaluator(source(), scope);
  Value slot;
  const Value* value =
      within_number_limit(root(), [&] { return evaluator.evaluate(root(), slot); });
  if (value == nullptr) throw evaluator.error();
  if (value == &slot) return slot;
  return *value;
}

bool Expression::test(const Scope& scope) const {
  Evaluator evaluator(source(), scope);
  const auto truth = within_number_limit(root(), [&] { return evaluator.test(root()); });
  if (!truth.has_value()) throw evaluator.error();
  return *truth;
}

std::string Expression::explain(const Scope& scope) const {
  try {
    const Value result = evaluate(scope);
    return explain_result(source(), root(), result, scope);
  } catch (const Error& error) {
    return error.what();
  }
}

const std::string& Expression::source() const {
  return parsed_->source;
}

const Node& Expression::root() const {
  return parsed_->root;
}

const std::vector<Reference>& Expression::references() const {
  return parsed_->references;
}

}  // namespace rook::expr
