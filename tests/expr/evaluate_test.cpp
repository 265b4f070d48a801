#include "shop_scope.h"

namespace rook::expr {
namespace {

using Catch::Contains;

std::string result_of(std::string_view source) {
  return to_json(Expression::parse(source).evaluate(shop_scope()));
}

// Each case is an expression and its value as JSON.
void check_results(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [source, expected] : cases) {
    INFO(source);
    CHECK(result_of(source) == expected);
  }
}

// Each case is an expression and a part of its error's message or hint.
void check_errors(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& test_case : cases) {
    INFO(test_case.first);
    const Expression expression = Expression::parse(test_case.first);
    const auto error = error_of([&] { expression.evaluate(shop_scope()); });
    CHECK_THAT(error.what() + (" | " + error.hint()), Contains(test_case.second));
  }
}

TEST_CASE("literals and operators") {
  check_results({
      {"2 + 3 * 4 - 10 % 4", "12"},
      {"20 - 5 - 3", "12"},
      {"7 / 2", "3.5"},
      {"0.1 + 0.2 == 0.3", "true"},
      {"order.id + 1", "9007199254740994"},
      {"0xFf + 1e2 + .5", "355.5"},
      {R"('\x41\101\u00e9\U0001F426' + r'\d' + '''it's''')", R"("AAé🐦\\dit's")"},
      {"[1, // one\n order.paid,] + []", "[1,1]"},
      {"{'a': {'b': order.status},}.a['b']", R"("paid")"},
      {"true || false && false", "true"},
      {"order.paid > 1 ? 'many' : order.paid == 1 ? 'one' : 'none'", R"("one")"},
      {"order.status in ['paid', 'shipped'] && 'coupon' in order", "true"},
      {"has(order.coupon) && !has(order.gift)", "true"},
      {"order.coupon == 0 || order.status == 1", "false"},
  });
}

TEST_CASE("macros") {
  check_results({
      {"order.lines.map(l, l.qty + 1)", "[3,1]"},
      {"order.lines.map(l, l.qty > 0, 10 / l.qty)", "[5]"},
      {"order.lines.filter(l, l.qty == 0)", R"([{"qty":0}])"},
      {"all.order.exists_one(o, o.paid > 0)", "true"},
      {"all.card.all(c, false)", "true"},
      {"card.map(key, key)", R"(["balance"])"},
      {"[[1, 2]].map(order, order.map(order, order * 2))", "[[2,4]]"},
  });
}

TEST_CASE("an error is ignored only where it cannot change the result") {
  check_results({
      {"order.gift > 0 || true", "true"},
      {"order.gift > 0 && false", "false"},
      {"[0, 5].exists(n, 10 / n == 2)", "true"},
      {"[0, 5].all(n, 10 / n == 3)", "false"},
  });
  check_errors({
      {"order.gift > 0 || false", "no field 'gift'"},
      {"order.gift > 0 && (1 / 0 > 0 || true)", "no field 'gift'"},
      {"[0, 5, 'x'].all(n, 10 / n == 2)", "division by zero in 10 / n"},
      {"[5, 0].exists_one(n, 10 / n == 2)", "division by zero"},
  });
}

TEST_CASE("text functions") {
  check_results({
      {"[size('héé'), 'héé'.size(), size(card)]", "[3,3,1]"},
      {"'shop'.contains('ho') && 'shop'.startsWith('s') && 'shop'.endsWith('p')", "true"},
      {"matches('a12', r'^a\\d+$') && 'paid'.matches('^' + order.status)", "true"},
      {"['Éa'.upperAscii(), 'ÉA'.lowerAscii(), ' \\u00a0a b\\n'.trim()]", R"(["ÉA","Éa","a b"])"},
      {"'a,,b,'.split(',')", R"(["a","","b",""])"},
      {"['a,b,c'.split(',', 2), 'a'.split(',', 0), ''.split(',')]", R"([["a","b,c"],[],[""]])"},
      {"'né'.split('')", R"(["n","é"])"},
      {"[['', 'b'].join('-'), ['a', 'b'].join()]", R"(["-b","ab"])"},
      {"['aaa'.replace('a', 'aa'), 'aaa'.replace('a', 'b', 2)]", R"(["aaaaaa","bba"])"},
      {"'né'.replace('', '.')", R"(".n.é.")"},
      {"['crème'.substring(2, 4), 'crème'.substring(5)]", R"(["èm",""])"},
      {"[extract('id=42;', 'id=([0-9]+)'), extract('x', '(y)'), extract('x', '(y)?x')]",
       R"(["42",null,null])"},
      {"['', 'a', 'ab', 'abc', 'é?>~'].map(t, base64(t))",
       R"(["","YQ==","YWI=","YWJj","w6k/Pn4="])"},
      {"[string(1.50), string(true), string('a')]", R"(["1.5","true","a"])"},
  });
}

TEST_CASE("number and list functions") {
  check_results({
      {"[number(order.total), number(3), int(-2.9), int('12')]", "[12.5,3,-2,12]"},
      {"[abs(-2), floor(-0.5), ceil(0.5), round(-2.5), round(2.675, 2)]", "[2,-1,1,-3,2.68]"},
      {"fixed(2 / 3, 2)", R"("0.67")"},
      {"[sum([]), sum([0.1, 0.2]), min([2, -1]), max(['a', 'b'])]", R"([0,0.3,-1,"b"])"},
      {"[first([4, 5]), last([4, 5])]", "[4,5]"},
      {"sorted([10, 9, -1])", "[-1,9,10]"},
      {"distinct([2, 1, 2.0, {'a': 1, 'b': 2}, {'b': 2, 'a': 1}])", R"([2,1,{"a":1,"b":2}])"},
  });
}

TEST_CASE("time functions") {
  check_results({
      {"[date(0), date(1), date(-0.5)]", R"(["2026-01-31","2026-02-01","2026-01-30"])"},
      {"[datetime(12), datetime(-0.25)]", R"(["2026-01-31T12:00:00Z","2026-01-30T23:45:00Z"])"},
      {"seconds('1970-01-02')", "86400"},
      {"seconds('1970-01-01 00:01')", "60"},
      {"seconds('1969-12-31T23:59:59.123456789Z')", "-0.876543211"},
      {"seconds('1970-01-01T02:00:00+01:30')", "1800"},
      {"seconds('1970-01-01T00:00:00-0100')", "3600"},
      {"seconds('2024-03-01') - seconds('2024-02-29')", "86400"},
  });
  check_errors({
      {"seconds('2026-02-29')", "ISO 8601"},
      {"seconds('2026-01-01T25:00:00')", "ISO 8601"},
      {"seconds('tomorrow')", "ISO 8601"},
      {"date(1e30)", "years 1 to 9999"},
  });
}

TEST_CASE("numeric text is not compared with numbers, nor ordered") {
  const std::string source =
      GENERATE("order.total == 12.5", "1 != order.total", "order.total < 20", "'9' < '10'",
               "1 in ['1']", "[{'a': '1'}] == [{'a': 1}]", "max(['9', '10'])", "min([1, '2'])",
               "sorted(['x', '9', 'y', '10'])", "sum(['1'])");
  CHECK_THROWS_WITH(result_of(source), Contains("number()"));
  CHECK(result_of("order.total == '12.50' && '1.0' != '1' && '9' < 'a'") == "true");
}

TEST_CASE("errors name the part and the value") {
  check_errors({
      {"order.refunded", "order has no field 'refunded' | did you mean 'refunded_total'?"},
      {"ordr.paid", "unknown name 'ordr' | did you mean 'order'?"},
      {"order.coupon.code", "order.coupon = null has no field 'code'"},
      {"order.lines[2]", "index 2 is out of range: order.lines has 2 items"},
      {"order.lines[0.5]", "whole number, not 0.5"},
      {"order.status < 1", R"(cannot compare order.status = "paid" with 1)"},
      {"order.total * 2", R"(order.total = "12.50" and 2 | convert the text with number())"},
      {"!order.paid", "expected true or false, but got order.paid = 1"},
      {"sum(order.paid)", "sum() needs a list, not order.paid = 1"},
      {"max(all.card)", "max() needs at least one item, not all.card = []"},
      {"order.paid.all(x, x)", "all() needs a list or a map"},
      {"{order.paid: 1}", "keys are text, not order.paid = 1 | write string(order.paid)"},
      {"{'a': 1, 'a': 2}", "repeats a key"},
      {"'abc'.substring(2, 1)", "an end from 2 to 3, not 1"},
      {"'abc'.matches('(' + '')", "needs a regular expression"},
      {"number('12 EUR')", "reads as a number"},
      {"round(1, 1000)", "places"},
  });
  CHECK(error_of([] { result_of("1 + order.gift"); }).offset() == 10);
  CHECK_THROWS_AS(Expression::parse("order.paid").test(shop_scope()), ExpressionError);
}

TEST_CASE("the cost limit stops an evaluation, and is never ignored") {
  const std::string loop = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(x, ";
  const std::string source = GENERATE_COPY(
      repeat(loop, 12) + "'" + repeat("a", 4000) + "'.startsWith('a')" + repeat(")", 12),
      "size(['ab']" + repeat(".map(x, x + x)", 60) + ") > 0",
      "size([1]" + repeat(".map(x, [x, x])", 60) + ") > 0",
      "size(['a']" + repeat(".map(x, x.replace('', x))", 10) + ") > 0");
  CHECK_THROWS_WITH(result_of("[1, 2].exists(n, n == 2 || " + source + ") || true"),
                    Contains("cost limit"));
}

TEST_CASE("a number that keeps growing stops an evaluation") {
  const auto error = error_of([] { result_of("[3]" + repeat(".map(x, x * x)", 40)); });
  CHECK_THAT(error.what(), Contains("digits"));
}

TEST_CASE("a scope hides its parent's names and inherits its midnight") {
  const Scope parent = shop_scope();
  Scope child(&parent);
  child.bind("card", 1);
  child.bind("card", 2);
  CHECK(to_json(Expression::parse("[card, order.paid, date(0)]").evaluate(child)) ==
        R"([2,1,"2026-01-31"])");
  CHECK(Scope().midnight() % 86400 == 0);
}

std::string explanation_of(std::string_view source) {
  return Expression::parse(source).explain(shop_scope());
}

TEST_CASE("an explanation gives the deciding facts") {
  const auto [source, expected] = GENERATE(table<std::string, std::string>({
      {"order.refunded_total <= order.paid", "order.refunded_total = 2 > order.paid = 1"},
      {"card.balance >= 0", "card.balance = -1 < 0"},
      {"!response.ok", "response.ok = true"},
      {"order.paid > -1 && card.balance > 0", "card.balance = -1 <= 0"},
      {"order.gift && card.balance > 0", "card.balance = -1 <= 0"},
      {"order.status != 'paid' || order.paid > 1",
       R"(order.status = "paid" == "paid" and order.paid = 1 <= 1)"},
      {"response.ok ? order.paid == 2 : true", "response.ok = true and order.paid = 1 != 2"},
      {"order.status in ['new']", R"(order.status = "paid" not in ["new"])"},
      {"order.paid -\n  order.refunded_total >= 0",
       "order.paid - order.refunded_total = -1 < 0 (order.paid = 1, order.refunded_total = 2)"},
      {"sum(all.order.map(o, o.paid)) == 0",
       "sum(all.order.map(o, o.paid)) = 2 != 0 (all.order.map(o, o.paid) = [5, -3])"},
      {"order.status.startsWith('x')",
       R"(order.status.startsWith('x') = false (order.status = "paid"))"},
      {"all.order.all(o, o.paid >= 0)", "o.paid = -3 < 0, where o is order2"},
      {"!order.lines.exists(l, l.qty == 0)", "l.qty = 0 == 0, where l is order.lines[1]"},
      {"all.order.exists(o, o.paid > 9)", "o.paid > 9 holds for 0 of the 2 items in all.order"},
      {"all.card.exists(c, true)", "all.card is empty"},
      {"false", "false"},
      {"order.gift", "order has no field 'gift'"},
  }));
  CHECK(explanation_of(source) == expected);
}

TEST_CASE("an explanation shows a long value whole or not at all") {
  const Expression check = Expression::parse("x == null");
  Scope scope;
  scope.bind("x", repeat("é", 2000));
  CHECK(check.explain(scope) == "x = \"" + repeat("é", 2000) + "\" != null");
  scope.bind("x", repeat("é", 2001));
  CHECK(check.explain(scope) == "x = a text of 2,001 characters != null");
  scope.bind("x", Value::List(300, "some words"));
  CHECK(check.explain(scope) == "x = a list of 300 items != null");
}

}  // namespace
}  // namespace rook::expr
