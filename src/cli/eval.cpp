#include <fmt/format.h>

#include "commands.h"
#include "rook/expr/expression.h"
#include "rook/support/files.h"
#include "rook/support/text.h"
#include "rook/value/json.h"
#include "terminal.h"

namespace rook::cli {
namespace {

constexpr std::size_t largest_data_file = 64 << 20;

struct EvalArguments {
  std::string expression;
  std::optional<std::filesystem::path> data;
};

Value load_names(const std::filesystem::path& path) {
  const SourceFile file = read_source(path, largest_data_file);
  Value data = parse_json(file);
  if (!data.is_map()) {
    throw SourceError(file, {{locate_in_json(file, ""),
                              fmt::format("the data must be a map, not {}", describe(data.kind())),
                              "its keys become the names: {\"order\": ...}"}});
  }
  return data;
}

// A scope is made for a few names. Those that the expression does not use only serve for hints.
expr::Scope scope_for(const expr::Expression& expression, const Value& data) {
  constexpr std::size_t most_unused = 200;
  expr::Scope scope;
  const auto& names = data.as_map();
  for (std::size_t at = 0; at < std::min(names.size(), most_unused); ++at) {
    scope.bind(names[at].first, names[at].second);
  }
  for (const auto& reference : expression.references()) {
    const std::string& name = reference.path.front();
    if (const Value* value = data.find(name)) scope.bind(name, *value);
  }
  return scope;
}

int evaluate(const EvalArguments& arguments) {
  const Value data = arguments.data ? load_names(*arguments.data) : Value(Value::Map{});
  try {
    const auto expression = expr::Expression::parse(arguments.expression);
    print(printable(to_json(expression.evaluate(scope_for(expression, data)))) + "\n");
  } catch (const expr::ExpressionError& error) {
    const SourceFile source{"expression", arguments.expression};
    throw SourceError(source, {{source.position_at(error.offset()), error.what(), error.hint()}});
  }
  return 0;
}

}  // namespace

Command eval_command(Arguments& /*arguments*/) {
  const auto own = std::make_shared<EvalArguments>();
  return {
      .name = "eval",
      .summary = "Evaluate an expression and print its value as JSON",
      .footer = "Example:\n  rook eval 'order.refunded_total <= order.paid' --data order.json",
      .options = {text_option("EXPR", "", "The expression", own->expression, Option::Use::required),
                  text_option("--data", "FILE",
                              "A JSON map whose keys become the expression's names", own->data)},
      .run = [own] { return evaluate(*own); }};
}

}  // namespace rook::cli
