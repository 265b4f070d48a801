#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "language.h"
#include "rook/expr/expression.h"
#include "rook/support/text.h"
#include "words.h"

namespace rook::regression {
namespace {

using Binding = Term::Binding;
using Brackets = Code::Brackets;
using Type = Term::Type;

constexpr std::size_t python_indent = 4;
// With the name that pytest's rewritten assertions raise.
constexpr std::string_view python_keywords =
    "False None True __debug__ and as assert async await break class continue def del elif else "
    "except finally for from global if import in is lambda nonlocal not or pass raise return try "
    "while with yield AssertionError";

std::string python_line(std::size_t depth, const Code& code) {
  return code.render(depth, python_indent);
}

std::string with_braces_doubled(std::string_view text) {
  std::string doubled;
  for (const char character : text) {
    doubled.append(character == '{' || character == '}' ? 2 : 1, character);
  }
  return doubled;
}

Binding binding_of(std::string_view symbol) {
  if (is_listed(symbol, "* / %")) return Binding::product;
  return is_listed(symbol, "+ -") ? Binding::sum : Binding::comparison;
}

Binding tighter_than(Binding binding) {
  return static_cast<Binding>(static_cast<int>(binding) + 1);
}

class Python final : public Language {
 public:
  explicit Python(Runner runner) : runner_(runner) {}

  Code null() const override { return "None"; }
  Code boolean(bool value) const override { return value ? "True" : "False"; }
  bool has_literal_for(const Number& number) const override { return number.is_integer(); }
  bool keeps_order_of(std::string_view /*key*/) const override { return true; }

  Code map(const Entries& entries) const override {
    Codes items;
    for (const auto& [key, value] : entries) {
      items.push_back(text(key) + ": " + value);
    }
    return Code::enclose(Brackets::curly, std::move(items));
  }

  Code pair(const Code& first, const Code& second) const override {
    return Code::enclose(Brackets::round, {first, second});
  }

  Code interpolate(std::string_view helper, const Names& texts, const Codes& values) override {
    Names escaped;
    std::ranges::transform(texts, std::back_inserter(escaped), with_braces_doubled);
    Codes all{text(fmt::format("{}", fmt::join(escaped, "{}")))};
    all.insert(all.end(), values.begin(), values.end());
    return call(helper, all);
  }

  Term field(const Term& owner, const std::string& name) override {
    if (!is_plain_name(name)) return index(owner, {text(name), Type::other});
    return {exact(owner).at_least(Binding::atom) + "." + name};
  }

  Term index(const Term& owner, const Term& key) override {
    return {exact(owner).at_least(Binding::atom) + "[" + key.code + "]"};
  }

  Term unary(std::string_view symbol, const Term& operand) override {
    if (symbol == "!") {
      return {"not " + testable(operand).at_least(Binding::negation), Type::boolean,
              Binding::negation};
    }
    const Term number = operand.type == Type::integer ? operand : exact(operand);
    return {"-" + number.at_least(Binding::atom), number.type, Binding::sign};
  }

  // One operand must be the helper's, so that it is the helper that carries the operation out.
  Term binary(std::string_view symbol, const Term& left, const Term& right) override {
    const Binding binding = binding_of(symbol);
    const bool compares = binding == Binding::comparison;
    const bool left_defers = left.type == Type::integer && right.type == Type::helper_value;
    const Term first = symbol == "in" || left_defers ? left : exact(left);
    const Term second = symbol == "in" ? exact(right) : right;
    // Python would chain `a < b == c`.
    const Code code = first.at_least(compares ? tighter_than(binding) : binding) +
                      fmt::format(" {} ", symbol) + second.at_least(tighter_than(binding));
    return {code, compares ? Type::boolean : Type::helper_value, binding};
  }

  Term choice(const Term& condition, const Term& then, const Term& otherwise) override {
    const Code code = then.at_least(Binding::negation) + " if " +
                      testable(condition).at_least(Binding::negation) + " else " + otherwise.code;
    return {code, then.type == otherwise.type ? then.type : Type::other, Binding::choice};
  }

  std::string spell(std::string_view name) const override { return std::string(name); }
  bool is_keyword(std::string_view word) const override { return is_listed(word, python_keywords); }

  Code lambda(const Names& parameters, const Code& body) const override {
    return (parameters.empty() ? "lambda" : "lambda " + parameter_list(parameters)) + ": " + body;
  }

  Code formula(const Names& parameters, const Code& body) const override {
    return lambda(parameters, body);
  }

  Code arguments(Codes positional, const Entries& options) const override {
    for (const auto& [name, value] : options) {
      positional.push_back(is_plain_name(name) ? name + "=" + value : "**" + map({{name, value}}));
    }
    return Code::enclose(Brackets::round, std::move(positional));
  }

  Code instance_of(std::string_view type, const Codes& positional,
                   const Entries& options) override {
    return call(type, positional, options);
  }

  Code request(const Codes& positional, const Entries& parts) override {
    return call("Request", positional, parts);
  }

  Code awaited(const Code& call) const override { return call; }
  Code as_receiver(const Code& awaited) const override { return awaited; }

  Code assign(const std::string& variable, const Code& value) const override {
    return variable + " = " + value;
  }

  std::string comment(std::string_view text) const override { return to_comment(text, "#"); }

  std::string define_constant(const std::string& name, const Code& value) const override {
    return python_line(0, assign(name, value));
  }

  std::string define_formula(const std::string& name, const Names& parameters,
                             const Code& body) const override {
    return signature(name, parameters) + python_line(1, "return " + body);
  }

  std::string define_action(const std::string& name, const std::string& action,
                            const Names& parameters, const Code& request) override {
    return python_line(0, "@" + call("action", {text(action)})) +
           define_formula(name, parameters, request);
  }

  std::string define_steps(const Codes& statements) const override {
    std::string definition = "def steps(run):\n";
    for (const Code& statement : statements) {
      definition += python_line(1, statement);
    }
    return definition;
  }

  std::string define_rule(const RuleFunction& rule) override {
    std::string definition = signature(rule.name, rule.parameters);
    if (rule.unless)
      definition += python_line(1, "if " + rule.unless->code + ":") + python_line(2, "return");
    return definition +
           python_line(1, "assert " + testable(rule.assertion).code + ", " + rule.message);
  }

  std::string assemble(const TestFile& file) override {
    const std::string test = define_test(file);
    std::string source = file.header + "\nimport os\nimport sys\n";
    if (runner_ == Runner::unittest) source += "import unittest\n";
    source += "\nsys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))\n\n";
    source += "from rook_helper import (\n";
    for (const Code& name : imports()) {
      source += python_line(1, name + ",");
    }
    return fmt::format("{})\n\n{}\n\n{}", source, fmt::join(file.definitions, "\n\n"), test);
  }

 private:
  // Names with two leading underscores may be Python's own.
  bool is_plain_name(const std::string& name) const {
    return expr::is_identifier(name) && !is_keyword(name) && !name.starts_with("__");
  }

  // The helper's values refuse to be a condition unless they are booleans.
  Term testable(const Term& term) { return term.type == Type::boolean ? term : exact(term); }

  std::string parameter_list(const Names& parameters) const {
    Names variables;
    for (const std::string& parameter : parameters) {
      variables.push_back(variable(parameter));
    }
    return fmt::format("{}", fmt::join(variables, ", "));
  }

  std::string signature(const std::string& name, const Names& parameters) const {
    return fmt::format("def {}({}):\n", name, parameter_list(parameters));
  }

  std::string define_test(const TestFile& file) {
    const std::string name = "test_" + lower_ascii(to_identifier(file.rule_id));
    const bool in_class = runner_ == Runner::unittest;
    const std::string opening =
        in_class
            ? fmt::format("class TestRegression(unittest.TestCase):\n    def {}(self):\n", name)
            : fmt::format("def {}():\n", name);
    const Code main = call("run_as_script", {in_class ? "TestRegression()." + name : name});
    return opening + python_line(in_class ? 2 : 1, file.replay) +
           "\n\nif __name__ == \"__main__\":\n" + python_line(1, main);
  }

  Runner runner_;
};

}  // namespace

std::unique_ptr<Language> make_python(Runner runner) {
  return std::make_unique<Python>(runner);
}

}  // namespace rook::regression
