#include "explain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "evaluator.h"
#include "rook/support/text.h"
#include "show.h"

namespace rook::expr {
namespace {

// Explaining evaluates the deciding parts again at each level.
constexpr std::size_t explanation_budget = 10 * max_cost;
// Beyond this, a list or map that only went into a fact would bury the fact.
constexpr std::size_t max_input_characters = 120;

using Facts = std::vector<std::string>;

// The operator that holds where this one does not; empty if it is no comparison.
std::string_view opposite(Operation operation) {
  switch (operation) {
    case Operation::equal:
      return "!=";
    case Operation::not_equal:
      return "==";
    case Operation::less:
      return ">=";
    case Operation::less_or_equal:
      return ">";
    case Operation::greater:
      return "<=";
    case Operation::greater_or_equal:
      return "<";
    case Operation::in:
      return "not in";
    default:
      return {};
  }
}

bool is_arithmetic(const Node& node) {
  return node.operation == Operation::negate ||
         (node.operation >= Operation::add && node.operation <= Operation::remainder);
}

void add_once(Facts& facts, std::string fact) {
  if (std::ranges::find(facts, fact) == facts.end()) facts.push_back(std::move(fact));
}

std::string joined(const Facts& facts) {
  return fmt::format("{}", fmt::join(facts, " and "));
}

std::string with_inputs(const std::string& fact, const Facts& inputs) {
  return inputs.empty() ? fact : fmt::format("{} ({})", fact, fmt::join(inputs, ", "));
}

// The operands of `a && b && c`, however they are grouped.
void flatten(const Node& node, Operation operation, std::vector<const Node*>& operands) {
  if (node.operation != operation) {
    operands.push_back(&node);
    return;
  }
  for (const Node& child : node.children) {
    flatten(child, operation, operands);
  }
}

class Explainer {
 public:
  Explainer(std::string_view source, const Scope& scope)
      : evaluator_(source, scope, explanation_budget) {}

  // Adds why the node has the value `truth`. Adds nothing if the budget runs out.
  void explain(const Node& node, bool truth, Facts& facts) {
    if (node.kind == Node::Kind::literal) return;
    if (node.operation == Operation::logical_not) {
      explain(node.children[0], !truth, facts);
    } else if (node.operation == Operation::logical_and ||
               node.operation == Operation::logical_or) {
      explain_logical(node, truth, facts);
    } else if (node.kind == Node::Kind::conditional) {
      explain_conditional(node, truth, facts);
    } else if (node.kind == Node::Kind::macro) {
      explain_macro(node, truth, facts);
    } else if (!opposite(node.operation).empty()) {
      explain_comparison(node, truth, facts);
    } else {
      Facts inputs;
      add_inputs(node, inputs);
      add_once(facts, with_inputs(evaluator_.subject(node, truth), inputs));
    }
  }

 private:
  std::optional<Value> value_of(const Node& node) {
    Value slot;
    const Value* value = evaluator_.evaluate(node, slot);
    if (value == nullptr) return std::nullopt;
    return *value;
  }

  void explain_logical(const Node& node, bool truth, Facts& facts) {
    const bool one_decides = truth == (node.operation == Operation::logical_or);
    std::vector<const Node*> operands;
    flatten(node, node.operation, operands);
    for (const Node* operand : operands) {
      if (one_decides && evaluator_.test(*operand) != truth) continue;
      explain(*operand, truth, facts);
      if (one_decides) return;
    }
  }

  void explain_conditional(const Node& node, bool truth, Facts& facts) {
    const auto condition = evaluator_.test(node.children[0]);
    if (!condition.has_value()) return;
    explain(node.children[0], *condition, facts);
    explain(node.children[*condition ? 1 : 2], truth, facts);
  }

  void explain_comparison(const Node& node, bool truth, Facts& facts) {
    const auto left = value_of(node.children[0]);
    const auto right = value_of(node.children[1]);
    if (!left || !right) return;
    const auto fact = fmt::format("{} {} {}", evaluator_.subject(node.children[0], *left),
                                  truth ? node.name : opposite(node.operation),
                                  evaluator_.subject(node.children[1], *right));
    Facts inputs;
    add_inputs(node.children[0], inputs);
    add_inputs(node.children[1], inputs);
    add_once(facts, with_inputs(fact, inputs));
  }

  // The values that a sum, a call or a choice was worked out from.
  void add_inputs(const Node& node, Facts& inputs) {
    if (node.kind == Node::Kind::conditional) {
      const auto condition = evaluator_.test(node.children[0]);
      if (!condition.has_value()) return;
      explain(node.children[0], *condition, inputs);
      add_input(node.children[*condition ? 1 : 2], inputs);
    } else if (is_arithmetic(node) || node.kind == Node::Kind::call) {
      for (const Node& child : node.children) {
        add_input(child, inputs);
      }
    }
  }

  void add_input(const Node& node, Facts& inputs) {
    if (is_spelled_out(node)) return;
    if (is_arithmetic(node) || node.kind == Node::Kind::conditional) {
      add_inputs(node, inputs);
      return;
    }
    const auto value = value_of(node);
    if (!value) return;
    const bool is_container = value->is_list() || value->is_map();
    if (is_container && count_characters(show(*value)) > max_input_characters) return;
    add_once(inputs, evaluator_.subject(node, *value));
  }

  void explain_macro(const Node& node, bool truth, Facts& facts) {
    Value slot;
    const Value* range = evaluator_.evaluate_range(node, slot);
    if (range == nullptr) return;
    const auto& items = range->as_list();
    if (items.empty()) {
      add_once(facts, evaluator_.source_of(node.children[0]) + " is empty");
    } else if (node.operation != Operation::exists_one &&
               truth == (node.operation == Operation::exists)) {
      explain_deciding_item(node, items, truth, facts);
    } else {
      explain_count(node, items, facts);
    }
  }

  void explain_deciding_item(const Node& node, const Value::List& items, bool truth, Facts& facts) {
    for (const Value& item : items) {
      const Evaluator::Variable variable(evaluator_, node.variable, item);
      if (evaluator_.test(node.children[1]) != truth) continue;
      Facts item_facts;
      explain(node.children[1], truth, item_facts);
      if (item_facts.empty()) return;
      add_once(facts, fmt::format("{}, where {} is {}", joined(item_facts), node.variable,
                                  name_of(item, &item - items.data(), node.children[0])));
      return;
    }
  }

  // An entity goes by its name, any other list or map by its place, and a scalar by its value.
  std::string name_of(const Value& item, std::ptrdiff_t position, const Node& range) const {
    const Value* name = item.find("_name");
    if (name != nullptr && name->is_text()) return name->as_text();
    if (!item.is_list() && !item.is_map()) return show(item);
    const bool is_operator =
        range.kind == Node::Kind::binary || range.kind == Node::Kind::conditional;
    const auto list = evaluator_.source_of(range);
    return fmt::format("{}[{}]", is_operator ? "(" + list + ")" : list, position);
  }

  void explain_count(const Node& node, const Value::List& items, Facts& facts) {
    std::size_t count = 0;
    for (const Value& item : items) {
      const Evaluator::Variable variable(evaluator_, node.variable, item);
      const auto truth = evaluator_.test(node.children[1]);
      if (!truth.has_value()) return;
      if (*truth) ++count;
    }
    add_once(facts,
             fmt::format("{} holds for {} of the {} in {}", evaluator_.source_of(node.children[1]),
                         with_thousands(count), counted(items.size(), "item"),
                         evaluator_.source_of(node.children[0])));
  }

  Evaluator evaluator_;
};

}  // namespace

std::string explain_result(std::string_view source, const Node& root, const Value& result,
                           const Scope& scope) {
  Facts facts;
  if (result.is_bool()) Explainer(source, scope).explain(root, result.as_bool(), facts);
  return facts.empty() ? show_with_source(source, root, result) : joined(facts);
}

}  // namespace rook::expr
