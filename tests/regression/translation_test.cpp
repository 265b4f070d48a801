#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "common/temp_dir.h"
#include "helper_file.h"
#include "random_expression.h"
#include "rook/support/files.h"
#include "rook/value/json.h"
#include "translator.h"
#include "words.h"

namespace rook::regression {
namespace {

constexpr std::size_t case_count = 3000;
// Fixed on both sides, so that the test also passes around midnight.
constexpr std::int64_t midnight = 1'767'225'600;

struct Case {
  std::string source;
  std::string names;  // As JSON.
};

std::vector<Case> make_cases(std::uint64_t seed) {
  test::RandomExpressions random(seed);
  std::vector<Case> cases;
  while (cases.size() < case_count) {
    std::string source = random.expression();
    cases.push_back(
        {source, fmt::format(R"({{"d": {}, "class": 4, "size": -0.5}})", random.data())});
  }
  return cases;
}

std::string evaluate(const Case& one) {
  const Value names = try_parse_json(one.names).value();
  expr::Scope scope;
  scope.set_midnight(midnight);
  for (const auto& [name, value] : names.as_map()) {
    scope.bind(name, value);
  }
  const auto expression = expr::Expression::parse(one.source);
  try {
    return to_json(expression.evaluate(scope));
  } catch (const expr::ExpressionError&) {
    return "error";
  }
}

std::string write_calls(Runner runner, const std::vector<Case>& cases) {
  const auto language = make_language(runner);
  std::string calls;
  for (const Case& one : cases) {
    Translator translator(*language);
    const Code body = translator.translate(expr::Expression::parse(one.source).root()).code;
    const Code formula = language->formula(translator.free_names(), body);
    calls += language->call("report", {Language::text(one.names), formula}).render(0, 2);
  }
  return calls;
}

constexpr std::string_view python_program = R"(from rook_helper import *
midnight.unix_time = {}
def report(names, formula):
    try:
        print(to_json(plain(call_with(parse_json(names)[0], formula))))
    except ExpressionError:
        print("error")
{})";

constexpr std::string_view javascript_program = R"(import * as helper from "./rook_helper.mjs";
Object.assign(globalThis, helper);
midnight.unixTime = {};
function report(names, formula) {{
  try {{
    console.log(toJson(plain(callWith(parseJson(names)[0], formula))));
  }} catch (error) {{
    if (!(error instanceof ExpressionError)) throw error;
    console.log("error");
  }}
}}
{})";

// One line for each case.
std::vector<std::string> run_translations(Runner runner, const std::vector<Case>& cases) {
  const test::TempDir repo;
  const auto folder = repo / "rook/regressions";
  const File helper = helper_file(runner);
  write_file(folder / helper.name, helper.content);
  const bool is_node = runner == Runner::node;
  write_file(folder / (is_node ? "cases.mjs" : "cases.py"),
             fmt::format(fmt::runtime(is_node ? javascript_program : python_program), midnight,
                         write_calls(runner, cases)));
  const std::string command = is_node ? "node cases.mjs" : "python3 -X utf8 cases.py";
  const auto run =
      run_command({command + " >results", folder, current_environment()}, std::chrono::minutes(5));
  INFO(run.output);
  REQUIRE(run.exit_code == 0);
  return split_words(read_file(folder / "results"), "\n");
}

TEST_CASE("translated expressions give the evaluator's results and errors") {
  const Runner runner = GENERATE(Runner::plain_python, Runner::node);
  INFO(helper_file(runner).name);
  const auto cases = make_cases(Catch::rngSeed());
  const auto results = run_translations(runner, cases);
  REQUIRE(results.size() == cases.size());
  for (std::size_t index = 0; index < cases.size(); ++index) {
    INFO(cases[index].source << " on " << cases[index].names);
    CHECK(results[index] == evaluate(cases[index]));
  }
  // Agreement on nothing but errors, or on none, would show little.
  const auto errors = static_cast<std::size_t>(std::ranges::count(results, "error"));
  CHECK(errors > cases.size() / 10);
  CHECK(errors < cases.size() * 2 / 3);  // About half, whatever the seed.
}

}  // namespace
}  // namespace rook::regression
