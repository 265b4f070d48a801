#include "review/tautology.h"

#include <algorithm>
#include <map>
#include <utility>

#include "review/canonical.h"
#include "rook/expr/ast.h"

// A search for values that make the rule false. A term that is compared with literals needs only
// the values at and around them; any other condition is taken to be free to go either way.
namespace rook::lawmaker {
namespace {

using expr::Node;
using expr::Operation;

constexpr std::size_t most_combinations = 20'000;

bool is_comparison(const Node& node) {
  return node.operation >= Operation::equal && node.operation <= Operation::greater_or_equal;
}

std::optional<Value> literal_of(const Node& node) {
  if (node.kind == Node::Kind::literal) return node.value;
  if (node.operation != Operation::negate) return std::nullopt;
  const auto inner = literal_of(node.children.front());
  return inner && inner->is_number() ? std::optional(Value(-inner->as_number())) : std::nullopt;
}

// The least that a term can be, where the language or HTTP says so.
std::optional<Number> floor_of(const Node& term) {
  if (term.kind == Node::Kind::call && (term.name == "size" || term.name == "abs")) return 0;
  const bool is_status = term.kind == Node::Kind::field && term.name == "status" &&
                         term.children.front().name == "response";
  return is_status ? std::optional(Number(100)) : std::nullopt;
}

bool compare(Operation operation, const Value& left, const Value& right) {
  if (operation == Operation::equal) return left == right;
  if (operation == Operation::not_equal) return left != right;
  const auto order = left.is_number() && right.is_number() ? left.as_number() <=> right.as_number()
                                                           : std::strong_ordering::equal;
  if (operation == Operation::less) return std::is_lt(order);
  if (operation == Operation::less_or_equal) return std::is_lteq(order);
  return operation == Operation::greater ? std::is_gt(order) : std::is_gteq(order);
}

class Refuter {
 public:
  explicit Refuter(const model::Rule& rule) : rule_(rule) {
    // A first evaluation meets every term, since nothing here short-circuits.
    is_refuted();
    for (auto& [name, term] : terms_) {
      widen(term);
    }
    is_collecting_ = false;
  }

  bool may_be_refuted() {
    for (std::size_t tried = 0; tried < most_combinations; ++tried) {
      if (is_refuted()) return true;
      if (!advance()) return false;
    }
    return true;
  }

 private:
  struct Term {
    std::vector<Value> values;
    std::optional<Number> floor;
    std::size_t chosen = 0;
  };

  static void widen(Term& term) {
    std::vector<Number> numbers;
    for (const Value& value : term.values) {
      if (value.is_number()) numbers.push_back(value.as_number());
    }
    if (term.floor) numbers.push_back(*term.floor);
    std::ranges::sort(numbers);
    if (numbers.empty() && !term.values.front().is_bool()) term.values.emplace_back(Value::List{});
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      const bool is_last = at + 1 == numbers.size();
      term.values.emplace_back(is_last ? numbers[at] + 1 : (numbers[at] + numbers[at + 1]) / 2);
    }
    if (!numbers.empty()) term.values.emplace_back(term.floor.value_or(numbers.front() - 1));
    std::erase_if(term.values, [&](const Value& value) {
      return term.floor && value.is_number() && value.as_number() < *term.floor;
    });
  }

  bool advance() {
    for (auto& [name, term] : terms_) {
      if (++term.chosen < term.values.size()) return true;
      term.chosen = 0;
    }
    return false;
  }

  Value choose(const std::string& name, const std::vector<Value>& values,
               const std::optional<Number>& floor = {}) {
    Term& term = terms_[within_ + name];
    for (const Value& value : values) {
      if (is_collecting_ && std::ranges::count(term.values, value) == 0) {
        term.values.push_back(value);
      }
    }
    term.floor = floor;
    return term.values[term.chosen];
  }

  bool free_condition(const Node& node) {
    const std::string name = canonical(node);
    const bool is_negated = name.starts_with('!');
    return (choose(name.substr(is_negated ? 1 : 0), {true, false}) == Value(true)) != is_negated;
  }

  bool comparison(const Node& node) {
    const Node& left = node.children[0];
    const Node& right = node.children[1];
    if (canonical(left) == canonical(right)) return compare(node.operation, 0, 0);
    const auto left_literal = literal_of(left);
    const auto right_literal = literal_of(right);
    if (!left_literal && !right_literal) return free_condition(node);
    const Value literal = left_literal ? *left_literal : *right_literal;
    if (!literal.is_number() && node.operation > Operation::not_equal) return free_condition(node);

    std::vector<Value> values{literal};
    if (literal.is_bool()) values = {true, false};
    const auto value_of = [&](const Node& side, const std::optional<Value>& known) {
      return known ? *known : choose(canonical(side), values, floor_of(side));
    };
    return compare(node.operation, value_of(left, left_literal), value_of(right, right_literal));
  }

  bool holds(const Node& node) {
    if (node.kind == Node::Kind::literal) return node.value == Value(true);
    if (is_comparison(node)) return comparison(node);
    if (node.operation == Operation::logical_not) return !holds(node.children[0]);
    // With nothing in the list it is true, and otherwise one item is enough to make it false.
    if (node.operation == Operation::all) {
      const std::string outer = std::exchange(within_, within_ + canonical(node));
      const bool of_an_item = holds(node.children[1]);
      within_ = outer;
      return free_condition(node) || of_an_item;
    }
    const bool is_logic = node.operation == Operation::logical_and ||
                          node.operation == Operation::logical_or ||
                          node.kind == Node::Kind::conditional;
    if (!is_logic) return free_condition(node);
    const bool first = holds(node.children[0]);
    const bool second = holds(node.children[1]);
    if (node.operation == Operation::logical_and) return first && second;
    if (node.operation == Operation::logical_or) return first || second;
    const bool third = holds(node.children[2]);
    return first ? second : third;
  }

  bool is_refuted() {
    const bool applies = !rule_.when || holds(rule_.when->root());
    const bool is_kept = holds(rule_.check->root());
    return applies && !is_kept;
  }

  const model::Rule& rule_;
  std::map<std::string, Term> terms_;
  std::string within_;  // Keeps apart the items of different lists.
  bool is_collecting_ = true;
};

}  // namespace

bool cannot_fail(const model::Rule& rule) {
  return rule.check && !Refuter(rule).may_be_refuted();
}

bool ignores_the_app(const model::Rule& rule) {
  const auto is_ours = [](const expr::Reference& reference) {
    return reference.path.front() == "params" || reference.path.front() == "action";
  };
  // `when: response.ok` with a check of the params is a rule on what may be accepted.
  return rule.check && std::ranges::all_of(rule.references(), is_ours);
}

}  // namespace rook::lawmaker
