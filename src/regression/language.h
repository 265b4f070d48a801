#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "code.h"
#include "rook/model/request.h"
#include "rook/regression/regression.h"

namespace rook::regression {

using Codes = std::vector<Code>;
using Names = std::vector<std::string>;
// Named arguments, by their snake_case names; or the entries of a map, by their keys.
using Entries = model::Named<Code>;

// A translated expression.
struct Term {
  // How tightly it holds together, loosest first.
  enum class Binding : std::uint8_t { choice, negation, comparison, sum, product, sign, atom };
  // The helper's values follow rook's rules by themselves; the language's own ones do not.
  enum class Type : std::uint8_t { helper_value, boolean, integer, other };

  Code code;
  Type type = Type::helper_value;
  Binding binding = Binding::atom;

  // In parentheses, if it is looser than `needed`.
  Code at_least(Binding needed) const { return binding < needed ? "(" + code + ")" : code; }
};

// The rule as a function of the names that it uses.
struct RuleFunction {
  std::string name;
  Names parameters;
  std::optional<Term> unless;  // If it is true, there is nothing to check.
  Term assertion;
  Code message;
};

// The parts of a test file, all but `replay` as finished text.
struct TestFile {
  std::string header;
  std::vector<std::string> definitions;
  std::string rule_id;
  Code replay;
};

// What differs between Python and JavaScript. It notes which of the helper's names a file uses.
class Language {
 public:
  virtual ~Language() = default;

  virtual Code null() const = 0;
  virtual Code boolean(bool value) const = 0;
  // Whether the language's own integer literal holds this number exactly.
  virtual bool has_literal_for(const Number& number) const = 0;
  // Whether a map literal keeps this key in the place where it is written.
  virtual bool keeps_order_of(std::string_view key) const = 0;
  virtual Code map(const Entries& entries) const = 0;
  virtual Code pair(const Code& first, const Code& second) const = 0;
  // `texts` go around the values, so there is one more of them.
  virtual Code interpolate(std::string_view helper, const Names& texts, const Codes& values) = 0;

  virtual Term field(const Term& owner, const std::string& name) = 0;
  virtual Term index(const Term& owner, const Term& key) = 0;
  virtual Term unary(std::string_view symbol, const Term& operand) = 0;
  virtual Term binary(std::string_view symbol, const Term& left, const Term& right) = 0;
  virtual Term choice(const Term& condition, const Term& then, const Term& otherwise) = 0;

  // Of names that this file makes up, given in snake_case.
  virtual std::string spell(std::string_view name) const = 0;
  virtual bool is_keyword(std::string_view word) const = 0;
  // A function with positional parameters.
  virtual Code lambda(const Names& parameters, const Code& body) const = 0;
  // A function to which the helper passes what it names.
  virtual Code formula(const Names& parameters, const Code& body) const = 0;
  // `options` may hold any names; they are used as they are.
  virtual Code arguments(Codes positional, const Entries& options) const = 0;
  virtual Code instance_of(std::string_view type, const Codes& positional,
                           const Entries& options) = 0;
  virtual Code request(const Codes& positional, const Entries& parts) = 0;
  virtual Code awaited(const Code& call) const = 0;
  // What awaited() gave, ready for a method call.
  virtual Code as_receiver(const Code& awaited) const = 0;
  virtual Code assign(const std::string& variable, const Code& value) const = 0;

  virtual std::string comment(std::string_view text) const = 0;
  virtual std::string define_constant(const std::string& name, const Code& value) const = 0;
  virtual std::string define_formula(const std::string& name, const Names& parameters,
                                     const Code& body) const = 0;
  virtual std::string define_action(const std::string& name, const std::string& action,
                                    const Names& parameters, const Code& request) = 0;
  virtual std::string define_steps(const Codes& statements) const = 0;
  virtual std::string define_rule(const RuleFunction& rule) = 0;
  virtual std::string assemble(const TestFile& file) = 0;

  static Code text(std::string_view text);
  static Code list(Codes items);
  static Code list_of_texts(const Names& texts);
  // Whether a file may not define this name.
  bool is_taken(std::string_view name) const;
  // A name of the model's, with an underscore added if it is taken or already ends with one.
  std::string variable(const std::string& name) const;
  Code call(std::string_view helper, const Codes& positional, const Entries& options = {});
  Code method(const Code& object, std::string_view name, const Codes& positional,
              const Entries& options = {}) const;
  // The same value, as one of the helper's.
  Term exact(const Term& term);

 protected:
  std::string use(std::string_view helper);
  Entries spelled(Entries options) const;
  Codes imports() const { return {used_.begin(), used_.end()}; }

 private:
  std::set<std::string> used_;
};

std::unique_ptr<Language> make_python(Runner runner);
std::unique_ptr<Language> make_javascript();
std::unique_ptr<Language> make_language(Runner runner);

}  // namespace rook::regression
