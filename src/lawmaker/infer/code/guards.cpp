#include "infer/code/guards.h"

#include <algorithm>
#include <array>

#include "infer/code/settings.h"

namespace rook::lawmaker::infer {
namespace {

using Test = Guard::Test;

constexpr int deepest_definition = 2;

const Vocabulary refusals(
    "raise throw abort halt fail reject refuse deny error err errorf bad_request conflict "
    "forbidden "
    "unprocessable not_found unauthorized problem");
const Vocabulary demands("require ensure assert check need must expect guard verify demand unless");
const Vocabulary conditionals("if when");

bool is_client_error(const Token& token) {
  return token.kind == Token::Kind::number && token.text.size() == 3 && token.text[0] == '4';
}

bool refuses(Tokens tokens) {
  return std::ranges::any_of(tokens, [](const Token& token) {
    return is_client_error(token) || (token.is_name() && Phrase(token.text).has(refusals));
  });
}

bool body_refuses(const Statement& head) {
  return std::ranges::any_of(head.body, [&](const Statement& statement) {
    return statement.parent == &head && !statement.is_control() && refuses(statement.tokens) &&
           guards_in(statement, statement.line).empty();
  });
}

Test opposite(Test test) {
  switch (test) {
    case Test::above:
      return Test::at_least;
    case Test::at_least:
      return Test::above;
    case Test::equal:
      return Test::unequal;
    case Test::unequal:
      return Test::equal;
    case Test::among:
      return Test::outside;
    case Test::outside:
      return Test::among;
    case Test::set:
      return Test::unset;
    case Test::unset:
      break;
  }
  return Test::set;
}

struct Comparison {
  Test test = Test::set;
  Tokens left;
  Tokens right;
};

// `receiver.method(argument)`, if that is all there is.
std::optional<Comparison> as_method(Tokens tokens, Spellings methods, Test test) {
  const auto method = find_outside(tokens, methods);
  if (!method || *method < 2 || *method + 2 >= tokens.size() || !tokens[*method + 1].is("(")) {
    return std::nullopt;
  }
  return Comparison{test, tokens.first(*method - 1), bracketed(tokens, *method + 1)};
}

Comparison read_operator(Tokens tokens, std::size_t at) {
  const Token& symbol = tokens[at];
  Comparison read{Test::equal, tokens.first(at), tokens.subspan(at + 1)};
  if (const auto compared = as_method(read.left, {"compareTo", "cmp", "Cmp"}, Test::equal)) {
    read = *compared;
  }
  if (symbol.is("in")) {
    const bool negated = !read.left.empty() && read.left.back().is("not");
    read.test = negated ? Test::outside : Test::among;
    if (negated) read.left = read.left.first(at - 1);
  } else if (symbol.is("is") && !read.right.empty() && read.right[0].is("not")) {
    read = {Test::unequal, read.left, read.right.subspan(1)};
  } else if (symbol.is("!=")) {
    read.test = Test::unequal;
  } else if (!symbol.is_any({"==", "is"})) {
    read.test = symbol.is_any({"<", ">"}) ? Test::above : Test::at_least;
    if (symbol.is_any({"<", "<="})) std::swap(read.left, read.right);
  }
  return read;
}

Comparison read_comparison(Tokens tokens) {
  if (const auto at = find_outside(tokens, {"<", "<=", ">", ">=", "==", "!="})) {
    return read_operator(tokens, *at);
  }
  // In Go, `in` may be a variable.
  if (const auto at = find_outside(tokens, {"in", "is"}); at && *at > 0) {
    return read_operator(tokens, *at);
  }
  if (const auto found = as_method(tokens, {"includes", "has", "contains"}, Test::among)) {
    return {Test::among, found->right, found->left};
  }
  return as_method(tokens, {"equals"}, Test::equal).value_or(Comparison{.left = tokens});
}

// `if coupon`, or `if body.coupon_id is not None` before the coupon is looked up: a guard on the
// coupon loses nothing by it.
bool only_finds_operand(Tokens proviso, const Guard& guard) {
  std::vector<Token> names;
  for (const Token& token : unwrapped(proviso)) {
    if (token.is_any({".", "is", "not", "!=", "None", "null", "nil", "undefined"})) continue;
    if (!token.is_name()) return false;
    names.push_back(token);
  }
  if (names.empty() || has_any(proviso, {"and", "or", "in"})) return false;
  const std::string& name = names.back().text;
  const bool is_key = Phrase(name).ends_with(Vocabulary("id code"));
  return std::ranges::any_of(std::array{guard.left, guard.right}, [&](Tokens side) {
    if (side.size() < 3 || !side[1].is(".")) return false;
    if (names.size() == 1 && side[0].text == name) return true;
    return is_key && has_any(definition_of(side[0].text, *guard.statement), {name});
  });
}

class ConditionReader {
 public:
  explicit ConditionReader(const Statement& statement) : statement_(statement) {}

  // The code refuses when the condition is `truth`.
  void read(Tokens condition, bool truth, Guard guard, int depth) {
    condition = unwrapped(condition);
    if (condition.empty()) return;
    if (const auto choice = as_choice(condition)) {
      add_proviso(guard, choice->condition);
      read(choice->first, truth, guard, depth);
      read(choice->second, truth, guard, depth);
    } else if (find_outside(condition, {"||", "or"})) {
      read_parts(split_outside(condition, {"||", "or"}), truth, truth, guard, depth);
    } else if (find_outside(condition, {"&&", "and"})) {
      read_parts(split_outside(condition, {"&&", "and"}), truth, !truth, guard, depth);
    } else if (condition[0].is_any({"!", "not"})) {
      read(condition.subspan(1), !truth, guard, depth);
    } else {
      read_atom(condition, truth, std::move(guard), depth);
    }
  }

  void add_proviso(Guard& guard, Tokens proviso) const {
    if (is_setting(proviso, statement_)) {
      guard.switchable = true;
    } else {
      guard.provisos.push_back(proviso);
    }
  }

  std::vector<Guard> guards;

 private:
  void read_parts(const std::vector<Tokens>& parts, bool truth, bool each_suffices,
                  const Guard& guard, int depth) {
    for (const Tokens& part : parts) {
      Guard narrower = guard;
      for (const Tokens& other : parts) {
        if (!each_suffices && &other != &part) add_proviso(narrower, other);
      }
      read(part, truth, narrower, depth);
    }
  }

  void read_atom(Tokens atom, bool truth, Guard guard, int depth) {
    if (atom.size() == 1 && depth < deepest_definition) {
      const Tokens value = definition_of(atom[0].text, statement_);
      if (!value.empty()) return read(value, truth, guard, depth + 1);
    }
    // `0 < amount <= limit` is two comparisons.
    const auto links = split_outside(atom, {"<", "<="});
    if (links.size() == 3 && !truth) {
      read_atom(atom.first(atom.size() - links[2].size() - 1), truth, guard, depth);
      return read_atom(atom.subspan(links[0].size() + 1), truth, guard, depth);
    }
    const Comparison comparison = read_comparison(atom);
    guard.statement = &statement_;
    guard.test = truth ? comparison.test : opposite(comparison.test);
    guard.left = unwrapped(comparison.left);
    guard.right = unwrapped(comparison.right);
    if (!truth && guard.is_ordering()) std::swap(guard.left, guard.right);
    std::erase_if(guard.provisos,
                  [&](Tokens proviso) { return only_finds_operand(proviso, guard); });
    guards.push_back(std::move(guard));
  }

  const Statement& statement_;
};

struct Refusal {
  Tokens condition;
  bool truth = true;
};

std::optional<Refusal> refusal_by_call(Tokens tokens) {
  const auto open = find_outside(tokens, {"("});
  if (tokens[0].is("assert") && open != 1) {
    return Refusal{split_outside(tokens.subspan(1), {","}).front(), false};
  }
  if (!open || *open == 0 || has_any(tokens.first(*open), {"=", "def", "function", "func"})) {
    return std::nullopt;
  }
  const Phrase callee(tokens[*open - 1].text);
  const auto arguments = split_outside(bracketed(tokens, *open), {","});
  if (arguments.size() < 2) return std::nullopt;
  if (callee.ends_with(conditionals) && callee.has(refusals)) return Refusal{arguments[0], true};
  if (!callee.has(demands)) return std::nullopt;
  const bool status_first = arguments[0].size() == 1 && is_client_error(arguments[0][0]);
  return Refusal{arguments[status_first ? 1 : 0], false};
}

std::optional<Refusal> refusal_in(const Statement& statement) {
  const Tokens tokens = statement.tokens;
  const Tokens condition = condition_of(statement);
  if (!condition.empty()) {
    const Tokens rest(condition.data() + condition.size(), tokens.data() + tokens.size());
    if (!refuses(rest) && !body_refuses(statement)) return std::nullopt;
    return Refusal{condition, !tokens[0].is("unless")};
  }
  const auto modifier = find_outside(tokens, {"if", "unless"});
  if (modifier && !as_choice(tokens) && refuses(tokens.first(*modifier))) {
    return Refusal{tokens.subspan(*modifier + 1), tokens[*modifier].is("if")};
  }
  return refusal_by_call(tokens);
}

}  // namespace

Tokens condition_of(const Statement& statement) {
  Tokens tokens = statement.tokens;
  while (!tokens.empty() && tokens[0].is_any({"}", "else"})) {
    tokens = tokens.subspan(1);
  }
  if (tokens.size() < 2 || !tokens[0].is_any({"if", "elif", "elsif", "unless"})) return {};
  tokens = tokens.subspan(1);
  if (tokens[0].is("(") && !tokens.back().is(":")) {
    const Tokens inside = bracketed(tokens, 0);
    const std::size_t next = inside.size() + 2;
    if (next >= tokens.size() || tokens[next].is_name() || tokens[next].is("{")) return inside;
  }
  if (tokens.back().is_any({":", "{"})) return tokens.first(tokens.size() - 1);
  return tokens.first(find_outside(tokens, {":", "{"}).value_or(tokens.size()));
}

std::vector<Guard> guards_in(const Statement& statement, int first_line) {
  const auto refusal = refusal_in(statement);
  if (!refusal) return {};
  ConditionReader reader(statement);
  Guard guard;
  for (const Statement* around = statement.parent; around != nullptr && around->line > first_line;
       around = around->parent) {
    const bool is_else = around->is_control() && has_any(around->tokens, {"else"});
    Tokens condition = condition_of(*around);
    if (condition.empty() && is_else && around->previous != nullptr) {
      condition = condition_of(*around->previous);
    }
    if (around->tokens[0].is("case")) guard.provisos.emplace_back(around->tokens);
    if (!condition.empty()) reader.add_proviso(guard, condition);
  }
  reader.read(refusal->condition, refusal->truth, guard, 0);
  return std::move(reader.guards);
}

bool is_switchable(const Statement& statement) {
  const bool inline_condition = !condition_of(statement).empty() || statement.parent == nullptr;
  const Statement& head = inline_condition ? statement : *statement.parent;
  const Tokens condition = condition_of(head);
  return !condition.empty() && is_setting(condition, head);
}

std::vector<Guard> guards_demanding(Tokens condition, const Statement& statement) {
  ConditionReader reader(statement);
  reader.read(condition, false, {}, 0);
  return std::move(reader.guards);
}

}  // namespace rook::lawmaker::infer
