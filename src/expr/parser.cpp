#include "parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lexer.h"
#include "resolve_call.h"
#include "rook/expr/expression.h"
#include "rook/support/text.h"
#include "syntax_hints.h"

namespace rook::expr {
namespace {

constexpr std::size_t max_source_bytes = 20'000;
constexpr int max_nesting = 100;
// A flat chain such as a + b + c needs no nesting to parse, but its tree is as deep as it is long.
constexpr std::size_t max_height = 500;

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
  Operation operation;
};

constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"||", 1, Operation::logical_or},
    {"&&", 2, Operation::logical_and},
    {"==", 3, Operation::equal},
    {"!=", 3, Operation::not_equal},
    {"<", 3, Operation::less},
    {"<=", 3, Operation::less_or_equal},
    {">", 3, Operation::greater},
    {">=", 3, Operation::greater_or_equal},
    {"in", 3, Operation::in},
    {"+", 4, Operation::add},
    {"-", 4, Operation::subtract},
    {"*", 5, Operation::multiply},
    {"/", 5, Operation::divide},
    {"%", 5, Operation::remainder},
});

// Saves building `['paid', 'shipped']` anew at each evaluation.
void precompute_list(Node& list) {
  Value::List items;
  for (const Node& item : list.children) {
    if (item.kind != Node::Kind::literal) return;
    items.push_back(item.value);
  }
  list.value = std::move(items);
}

class Parser {
 public:
  explicit Parser(std::string_view source) : lexer_(source), token_(lexer_.next()) {}

  Node parse() {
    if (token_.kind == Token::Kind::end) throw ExpressionError("the expression is empty", 0);
    Node root = expression();
    if (token_.kind != Token::Kind::end) refuse_token("an operator");
    return root;
  }

 private:
  Node expression() {
    if (++nesting_ > max_nesting) {
      throw ExpressionError(fmt::format("the expression is nested more than {} deep", max_nesting),
                            token_.offset);
    }
    Node node = conditional();
    --nesting_;
    return node;
  }

  Node conditional() {
    const auto begin = token_.offset;
    Node condition = binary(1);
    if (!accept("?")) return condition;
    Node node{.kind = Node::Kind::conditional, .begin = begin};
    node.children.push_back(std::move(condition));
    node.children.push_back(expression());
    expect(":");
    node.children.push_back(expression());
    return finish(std::move(node));
  }

  Node binary(int min_precedence) {
    const auto begin = token_.offset;
    Node left = unary();
    while (true) {
      const auto* found = std::ranges::find(binary_operators, token_.text, &BinaryOperator::symbol);
      if (found == binary_operators.end() || found->precedence < min_precedence) return left;
      Node node{.kind = Node::Kind::binary, .name = std::string(advance().text), .begin = begin};
      node.operation = found->operation;
      node.children.push_back(std::move(left));
      node.children.push_back(binary(found->precedence + 1));
      left = finish(std::move(node));
    }
  }

  Node unary() {
    std::vector<Token> signs;
    while (token_.is("!") || token_.is("-")) {
      signs.push_back(advance());
    }
    Node operand = postfix();
    for (; !signs.empty(); signs.pop_back()) {
      const Token& sign = signs.back();
      Node node{.kind = Node::Kind::unary, .name = std::string(sign.text), .begin = sign.offset};
      node.operation = sign.is("!") ? Operation::logical_not : Operation::negate;
      node.children.push_back(std::move(operand));
      operand = finish(std::move(node));
    }
    return operand;
  }

  Node postfix() {
    const auto begin = token_.offset;
    Node target = primary();
    while (token_.is(".") || token_.is("[")) {
      Node node{.begin = begin};
      node.children.push_back(std::move(target));
      target = advance().is(".") ? member(std::move(node)) : index(std::move(node));
    }
    return target;
  }

  Node member(Node node) {
    if (token_.kind != Token::Kind::word) refuse_token("a field's name");
    const Token name = advance();
    if (accept("(")) return call(std::move(node), name);
    node.kind = Node::Kind::field;
    node.name = name.text;
    return finish(std::move(node));
  }

  Node index(Node node) {
    node.kind = Node::Kind::index;
    node.children.push_back(expression());
    expect("]");
    return finish(std::move(node));
  }

  Node call(Node node, const Token& name) {
    // Before the arguments, so that `any(x for x in list)` is refused for its name.
    check_callable(name.text, name.offset);
    const bool is_method = !node.children.empty();
    node.kind = Node::Kind::call;
    node.name = name.text;
    items_until(")", node);
    return resolve_call(finish(std::move(node)), name.offset, is_method);
  }

  Node primary() {
    if (token_.kind == Token::Kind::word) return word();
    Node node{.begin = token_.offset};
    if (token_.kind == Token::Kind::literal) {
      node.value = advance().value;
    } else if (accept("(")) {
      Node inner = expression();
      expect(")");
      return inner;
    } else if (accept("[")) {
      node.kind = Node::Kind::list;
      items_until("]", node);
      precompute_list(node);
    } else if (accept("{")) {
      if (token_.is("{")) refuse_template(node.begin);
      node.kind = Node::Kind::map;
      items_until("}", node);
    } else {
      refuse_token("a value");
    }
    return finish(std::move(node));
  }

  Node word() {
    const Token name = advance();
    Node node{.begin = name.offset};
    if (name.is("true") || name.is("false")) {
      node.value = name.is("true");
    } else if (!name.is("null")) {
      check_name(name);
      if (accept("(")) return call(std::move(node), name);
      node.kind = Node::Kind::name;
      node.name = name.text;
    }
    return finish(std::move(node));
  }

  void check_name(const Token& name) const {
    const bool starts_operand = token_.kind == Token::Kind::word && !token_.is("in");
    if (is_foreign_constant(name.text) || (name.is("not") && starts_operand)) {
      throw ExpressionError(fmt::format("'{}' is not part of the language", name.text), name.offset,
                            hint_for_foreign_token(name.text));
    }
    if (is_reserved(name.text)) {
      throw ExpressionError(fmt::format("'{}' is a reserved word", name.text), name.offset,
                            hint_for_foreign_token(name.text));
    }
  }

  void items_until(std::string_view closer, Node& node) {
    while (!accept(closer)) {
      node.children.push_back(expression());
      if (node.kind == Node::Kind::map) {
        expect(":");
        node.children.push_back(expression());
      }
      if (!accept(",") && !token_.is(closer)) refuse_token(fmt::format("',' or '{}'", closer));
    }
  }

  Node finish(Node node) const {
    node.end = previous_end_;
    for (const Node& child : node.children) {
      node.height = std::max(node.height, child.height + 1);
    }
    if (node.height > max_height) {
      throw ExpressionError(
          fmt::format("the expression chains more than {} operations", max_height), node.begin,
          "use a list, as in x in [a, b] or sum([a, b])");
    }
    return node;
  }

  Token advance() {
    previous_end_ = token_.end();
    return std::exchange(token_, lexer_.next());
  }

  bool accept(std::string_view symbol) {
    if (!token_.is(symbol)) return false;
    advance();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) refuse_token(fmt::format("'{}'", symbol));
  }

  [[noreturn]] static void refuse_template(std::size_t offset) {
    throw ExpressionError("'{{' has no place inside an expression", offset,
                          "write the expression without '{{' and '}}'");
  }

  [[noreturn]] void refuse_token(std::string_view expected) const {
    if (token_.kind == Token::Kind::end) {
      throw ExpressionError(fmt::format("expected {}, but the expression ends", expected),
                            previous_end_);
    }
    const bool is_dotted_index = token_.value.is_number() && token_.text.starts_with('.');
    const auto quote = token_.value.is_text() ? "" : "'";
    throw ExpressionError(
        fmt::format("expected {}, but found {}{}{}", expected, quote, token_.text, quote),
        token_.offset,
        is_dotted_index ? "take an item of a list with brackets, as in items[0]"
                        : hint_for_foreign_token(token_.text));
  }

  Lexer lexer_;
  Token token_;
  std::size_t previous_end_ = 0;
  int nesting_ = 0;
};

}  // namespace

Node parse_tree(std::string_view source) {
  if (source.size() > max_source_bytes) {
    throw ExpressionError(
        fmt::format("the expression is longer than {}", counted(max_source_bytes, "byte")), 0);
  }
  if (const auto invalid = find_invalid_utf8(source)) {
    throw ExpressionError("the expression is not valid UTF-8", *invalid);
  }
  return Parser(source).parse();
}

}  // namespace rook::expr
