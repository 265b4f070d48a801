#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rook/expr/ast.h"

namespace rook::expr {

class Call;
class Evaluator;

// What an argument must be. It is checked before the function runs.
enum class Parameter : std::uint8_t {
  number,
  integer,  // Fits in 64 bits.
  text,
  pattern,
  list,
  number_or_text,
  scalar,  // Text, a number or a boolean.
  sized,   // Text, a list or a map.
};

struct Function {
  std::string_view name;
  std::string_view usage;
  const Value* (*run)(Call& call);
  std::vector<Parameter> parameters;  // The receiver of a method is the first.
  std::size_t optional_count = 0;
};

const Function* find_function(std::string_view name);
std::vector<std::string> function_names();

std::vector<Function> list_functions();
std::vector<Function> number_functions();
std::vector<Function> text_functions();
std::vector<Function> time_functions();

// One call's evaluated arguments, and its ways to answer. Results are as in Evaluator.
class Call {
 public:
  static constexpr std::size_t max_arguments = 4;
  using Arguments = std::array<const Value*, max_arguments>;

  Call(Evaluator& evaluator, const Node& node, const Arguments& arguments, Value& slot)
      : evaluator_(evaluator), node_(node), arguments_(arguments), slot_(slot) {}

  const Value* run();

  bool has_argument(std::size_t position) const { return arguments_.at(position) != nullptr; }
  const Value& value(std::size_t position) const { return *arguments_.at(position); }
  const Number& number(std::size_t position) const { return value(position).as_number(); }
  const std::string& text(std::size_t position) const { return value(position).as_text(); }
  const Value::List& list(std::size_t position) const { return value(position).as_list(); }
  std::int64_t integer_or(std::size_t position, std::int64_t fallback) const;
  const Regex* literal_regex() const { return node_.regex.get(); }
  std::int64_t midnight() const;

  // Text and number arguments are already paid for, and give() pays for the result.
  bool charge(std::size_t cost);
  bool charge_bytes(std::size_t bytes);

  const Value* give(Value result);
  // Fails with "NAME() needs WHAT, not ARGUMENT".
  std::nullptr_t needs(std::size_t position, std::string_view what, std::string hint = {});
  // Fails with "NAME() PROBLEM in ARGUMENT".
  std::nullptr_t fail_in(std::size_t position, std::string_view problem, std::string hint = {});

 private:
  Evaluator& evaluator_;
  const Node& node_;
  const Arguments& arguments_;
  Value& slot_;
};

}  // namespace rook::expr
