#include "rook/expr/template.h"
#include "shop_scope.h"

namespace rook::expr {
namespace {

using Catch::Contains;

// Like "order.paid@4", with a "?" for one that is only tested.
std::vector<std::string> spelled(const std::vector<Reference>& references) {
  std::vector<std::string> all;
  for (const Reference& reference : references) {
    std::string text;
    for (const auto& part : reference.path) {
      text += (text.empty() ? "" : ".") + part;
    }
    all.push_back(text + (reference.only_tested ? "?@" : "@") + std::to_string(reference.offset));
  }
  return all;
}

TEST_CASE("a syntax error has a place and advice") {
  const auto test_case = GENERATE(table<std::string, std::size_t, std::string>({
      {"", 0, "empty"},
      {"a = 1", 2, "write '=='"},
      {"a === 1", 2, "write '=='"},
      {"a and b", 2, "write '&&'"},
      {"(a or b)", 3, "write '||'"},
      {"not a", 0, "write '!'"},
      {"not (a)", 0, "write '!'"},
      {"a not in b", 2, "!(x in list)"},
      {"a == True", 5, "write 'true'"},
      {"a != None", 5, "write 'null'"},
      {"len(a)", 0, "size(x)"},
      {"a == “x”", 5, "straight quotes"},
      {"a == 'x", 5, "never closed"},
      {"a == 'x\\", 5, "never closed"},
      {"'\\d'", 1, "raw text"},
      {"'\\u12'", 1, "4 hexadecimal digits"},
      {"'\\ud800'", 1, "no Unicode character"},
      {"a + ", 3, "expected a value"},
      {"[1 2]", 3, "expected ',' or ']'"},
      {"a.0", 1, "items[0]"},
      {"{{ a }}", 0, "without '{{'"},
      {"while > 1", 0, "reserved"},
      {"a.startswith('x')", 2, "did you mean 'startsWith'?"},
      {"max(1, 2)", 0, "max([a, b])"},
      {"a.all(x > 1)", 2, "items.all(i, "},
      {"has(a)", 0, "has(order.coupon)"},
      {"a.matches('(')", 10, "invalid regular expression"},
      {"1e5000", 0, "out of range"},
      {"a\xff", 1, "UTF-8"},
  }));
  const auto& source = std::get<0>(test_case);
  INFO(source);
  const auto error = error_of([&] { Expression::parse(source); });
  CHECK(error.offset() == std::get<1>(test_case));
  CHECK_THAT(error.what() + (" | " + error.hint()), Contains(std::get<2>(test_case)));
}

TEST_CASE("size and depth are limited") {
  CHECK_THROWS_WITH(Expression::parse(repeat(" ", 20'000) + "1"), Contains("longer than"));
  CHECK_THROWS_WITH(Expression::parse(repeat("(", 5000)), Contains("nested"));
  CHECK_THROWS_WITH(Expression::parse(repeat("a?b:", 4000) + "c"), Contains("nested"));
  CHECK_THROWS_WITH(Expression::parse(repeat("1+", 9000) + "1"), Contains("chains"));
  CHECK_THROWS_WITH(Expression::parse(repeat("a.", 9000) + "a"), Contains("chains"));
  CHECK_THROWS_WITH(Expression::parse(repeat("!", 9000) + "a"), Contains("chains"));
  CHECK(Expression::parse(repeat("1+", 499) + "1").evaluate(Scope()) == Value(500));
}

TEST_CASE("references leave out a macro's own variable") {
  const auto expression =
      Expression::parse("has(env.KEY) && x.all(x, x.a < before['order'].paid) && rows[i].n == x");
  CHECK(spelled(expression.references()) == std::vector<std::string>{"env.KEY?@4", "x@16",
                                                                     "before.order.paid@31",
                                                                     "rows@56", "i@61", "x@69"});
}

TEST_CASE("identifiers and reserved words") {
  CHECK(is_identifier("_order2"));
  CHECK_FALSE(is_identifier("2nd"));
  CHECK_FALSE(is_identifier("line-item"));
  CHECK_FALSE(is_identifier(""));
  CHECK(is_reserved("null"));
  CHECK_FALSE(is_reserved("order"));
}

TEST_CASE("a template fills in its expressions") {
  const auto [source, expected] = GENERATE(table<std::string, std::string>({
      {"", R"("")"},
      {"{{ order.paid }}", "1"},
      {" {{ order.paid }}", R"(" 1")"},
      {"{{order.status}}{{ [1, null] }}", R"("paid[1,null]")"},
      {"{{ '}}' }} and }}", R"("}} and }}")"},
      {"{{ '{{' }}", R"("{{")"},
      {"{{ {'a': {'b': 1}}}}", R"({"a":{"b":1}})"},
      {"{{ 1 // it's one }}!", R"("1!")"},
      {"it's http://x/{{ 1 }}", R"("it's http://x/1")"},
  }));
  CHECK(to_json(Template::parse(source).evaluate(shop_scope())) == expected);
}

TEST_CASE("a template always renders as text") {
  CHECK(Template::parse("{{ 1.50 }}").render(Scope()) == "1.5");
  CHECK(Template().evaluate(Scope()) == Value(""));
}

TEST_CASE("a template's offsets count from its start") {
  const auto test_case = GENERATE(table<std::string, std::size_t>({
      {"/a/{{ order.id", 3},
      {"/a/{{ order.id }", 3},
      {"/a/{{ }}", 3},
      {"/a/{{ 'x }}", 6},
      {"/a/{{ 1 = 2 }}", 8},
      {"/a/{{ order.gift }}", 12},
  }));
  const auto error =
      error_of([&] { Template::parse(std::get<0>(test_case)).render(shop_scope()); });
  CHECK(error.offset() == std::get<1>(test_case));
  CHECK(spelled(Template::parse("/a/{{ order.id }}").references()) ==
        std::vector<std::string>{"order.id@6"});
}

}  // namespace
}  // namespace rook::expr
