#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "language.h"
#include "rook/expr/expression.h"
#include "words.h"

namespace rook::regression {
namespace {

using Binding = Term::Binding;
using Brackets = Code::Brackets;
using Type = Term::Type;

constexpr std::size_t javascript_indent = 2;
constexpr std::int64_t max_safe_integer = (std::int64_t{1} << 53) - 1;
// With the two names that a test imports from Node.
constexpr std::string_view javascript_keywords =
    "arguments await break case catch class const continue debugger default delete do else enum "
    "eval export extends false finally for function if implements import in instanceof interface "
    "let new null package private protected public return static super switch this throw true try "
    "typeof undefined var void while with yield assert test";

std::string javascript_line(std::size_t depth, const Code& code) {
  return code.render(depth, javascript_indent);
}

// JavaScript cannot give its operators another meaning, so the helper has a function for each.
std::string_view helper_for(std::string_view symbol) {
  static const std::map<std::string_view, std::string_view> helpers{
      {"+", "plus"},      {"-", "minus"},        {"*", "times"},     {"/", "divided_by"},
      {"%", "remainder"}, {"==", "equal"},       {"!=", "equal"},    {"<", "less_than"},
      {"<=", "at_most"},  {">", "greater_than"}, {">=", "at_least"}, {"in", "is_in"}};
  return helpers.at(symbol);
}

Code property(const std::string& key, const Code& value) {
  if (key == "__proto__") return "[" + Language::text(key) + "]: " + value;
  return (expr::is_identifier(key) ? key : Language::text(key)) + ": " + value;
}

// After an arrow, a brace would open a block.
Code arrow(const Code& parameters, const Code& body) {
  return "(" + parameters + ") => " +
         (body.on_one_line().starts_with('{') ? "(" + body + ")" : body);
}

class JavaScript final : public Language {
 public:
  Code null() const override { return "null"; }
  Code boolean(bool value) const override { return value ? "true" : "false"; }

  bool has_literal_for(const Number& number) const override {
    return number.is_integer() && number.abs() <= max_safe_integer;
  }

  bool keeps_order_of(std::string_view key) const override {
    return key.empty() || key.find_first_not_of("0123456789") != std::string_view::npos;
  }

  Code map(const Entries& entries) const override {
    Codes items;
    for (const auto& [key, value] : entries) {
      items.push_back(property(key, value));
    }
    return Code::enclose(Brackets::padded_curly, std::move(items));
  }

  Code pair(const Code& first, const Code& second) const override { return list({first, second}); }

  Code interpolate(std::string_view helper, const Names& texts, const Codes& values) override {
    std::string tagged = use(helper) + '`' + escape_text(texts.front(), "`$");
    for (std::size_t index = 0; index < values.size(); ++index) {
      tagged += "${" + values[index].on_one_line() + "}" + escape_text(texts[index + 1], "`$");
    }
    return tagged + '`';
  }

  Term field(const Term& owner, const std::string& name) override {
    const Code access = expr::is_identifier(name) ? "." + name : "[" + text(name) + "]";
    return {exact(owner).at_least(Binding::atom) + access};
  }

  Term index(const Term& owner, const Term& key) override {
    return {call("at", {owner.code, key.code})};
  }

  Term unary(std::string_view symbol, const Term& operand) override {
    if (symbol == "!") {
      return {"!" + testable(operand).at_least(Binding::sign), Type::boolean, Binding::sign};
    }
    if (operand.type != Type::integer) return {call("negate", {operand.code})};
    return {"-" + operand.at_least(Binding::atom), Type::integer, Binding::sign};
  }

  Term binary(std::string_view symbol, const Term& left, const Term& right) override {
    const Type type = is_listed(symbol, "+ - * / %") ? Type::helper_value : Type::boolean;
    const Term result{call(helper_for(symbol), {left.code, right.code}), type};
    return symbol == "!=" ? unary("!", result) : result;
  }

  Term choice(const Term& condition, const Term& then, const Term& otherwise) override {
    const Code code = testable(condition).at_least(Binding::sign) + " ? " +
                      then.at_least(Binding::sign) + " : " + otherwise.code;
    return {code, then.type == otherwise.type ? then.type : Type::other, Binding::choice};
  }

  std::string spell(std::string_view name) const override { return to_camel_case(name); }
  bool is_keyword(std::string_view word) const override {
    return is_listed(word, javascript_keywords);
  }

  Code lambda(const Names& parameters, const Code& body) const override {
    Names variables;
    for (const std::string& parameter : parameters) {
      variables.push_back(variable(parameter));
    }
    return arrow(fmt::format("{}", fmt::join(variables, ", ")), body);
  }

  Code formula(const Names& parameters, const Code& body) const override {
    return arrow(pattern(parameters), body);
  }

  Code arguments(Codes positional, const Entries& options) const override {
    if (options.empty()) return Code::enclose(Brackets::round, std::move(positional));
    Code code = "(";
    for (const Code& argument : positional) {
      code += argument + ", ";
    }
    return code + map(options) + ")";
  }

  Code instance_of(std::string_view type, const Codes& positional,
                   const Entries& options) override {
    // A reader's request is a plain object.
    if (type != "Read") return "new " + call(type, positional, options);
    Entries entries{{"request", positional.front()}};
    entries.insert(entries.end(), options.begin(), options.end());
    return map(entries);
  }

  Code request(const Codes& positional, const Entries& parts) override {
    return call("request", positional, parts);
  }

  Code awaited(const Code& call) const override { return "await " + call; }
  Code as_receiver(const Code& awaited) const override { return "(" + awaited + ")"; }

  Code assign(const std::string& variable, const Code& value) const override {
    return "const " + variable + " = " + value;
  }

  std::string comment(std::string_view text) const override { return to_comment(text, "//"); }

  std::string define_constant(const std::string& name, const Code& value) const override {
    return javascript_line(0, assign(name, value) + ";");
  }

  std::string define_formula(const std::string& name, const Names& parameters,
                             const Code& body) const override {
    return signature(name, parameters) + javascript_line(1, "return " + body + ";") + "}\n";
  }

  std::string define_action(const std::string& name, const std::string& action,
                            const Names& parameters, const Code& request) override {
    const Code opening = use("action") + "(" + text(action) + ", (" + pattern(parameters) + ") =>";
    return javascript_line(0, assign(name, opening)) + javascript_line(1, request + ",") + ");\n";
  }

  std::string define_steps(const Codes& statements) const override {
    std::string definition = "async function steps(run) {\n";
    for (const Code& statement : statements) {
      definition += javascript_line(1, statement + ";");
    }
    return definition + "}\n";
  }

  std::string define_rule(const RuleFunction& rule) override {
    std::string definition = signature(rule.name, rule.parameters);
    if (rule.unless) definition += javascript_line(1, "if (" + rule.unless->code + ") return;");
    const Code assertion = method("assert", "ok", {testable(rule.assertion).code, rule.message});
    return definition + javascript_line(1, assertion + ";") + "}\n";
  }

  std::string assemble(const TestFile& file) override {
    const Code helper_import = "import " + Code::enclose(Brackets::padded_curly, imports()) +
                               " from \"./rook_helper.mjs\";";
    const std::string test = javascript_line(0, "test(" + text(file.rule_id) + ", async () => {") +
                             javascript_line(1, awaited(file.replay) + ";") + "});\n";
    return fmt::format(
        "{}\nimport assert from \"node:assert\";\nimport test from \"node:test\";\n{}\n{}\n{}",
        file.header, javascript_line(0, helper_import), fmt::join(file.definitions, "\n"), test);
  }

 private:
  Term testable(const Term& term) {
    return term.type == Type::boolean ? term : Term{call("truth", {term.code}), Type::boolean};
  }

  std::string pattern(const Names& parameters) const {
    Codes items;
    for (const std::string& name : parameters) {
      items.emplace_back(variable(name) == name ? name : name + ": " + variable(name));
    }
    return items.empty() ? "" : Code::enclose(Brackets::padded_curly, items).on_one_line();
  }

  std::string signature(const std::string& name, const Names& parameters) const {
    return fmt::format("function {}({}) {{\n", name, pattern(parameters));
  }
};

}  // namespace

std::unique_ptr<Language> make_javascript() {
  return std::make_unique<JavaScript>();
}

}  // namespace rook::regression
