#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "rook/support/random.h"

namespace rook::test {

// Grows expressions from a grammar in which `$X` stands for an expression of the kind X. They are
// mostly well typed, so that evaluation gets deep, and now and then not, so that it fails.
class RandomExpressions {
 public:
  explicit RandomExpressions(std::uint64_t seed) : random_(seed) {}

  std::string expression() { return grow('A', 4); }

  // A JSON map with the fields that the expressions take from `d`.
  std::string data() {
    return fmt::format(
        R"({{"n": {}, "items": [{}, {}], "t": {}, "class": {}, "a b": {}, "7": {}, "length": {},)"
        R"( "constructor": {}, "__proto__": {}, "m": {{"z": {}, "2": {}, "then": null}}}})",
        number(), number(), number(), text(), text(), number(), text(), number(),
        random_.chance(0.5), text(), number(), text());
  }

 private:
  using Choices = std::vector<std::string>;
  struct Kind {
    Choices leaves;
    Choices branches;
  };

  static const Choices& numbers() {
    static const Choices all{"0",   "1",    "2",    "3",      "-1",   "-7",
                             "0.1", "0.25", "-2.5", "19.995", "1e21", "9007199254740993"};
    return all;
  }

  // In the syntax that JSON and expressions share.
  static const Choices& texts() {
    static const Choices all{R"("")",        R"("a")",          R"("ab,c,,AB")",     R"("12")",
                             R"("-0.50")",   R"("1e2")",        R"(" 7")",           R"("订单🙂")",
                             R"("\uffee")",  R"("🙂")",         R"("a\n")",          R"("50% {0}")",
                             R"("\"\\`$&")", R"("\u00a0É\r ")", R"("\u0663\u000b")", R"("a\u2028")",
                             R"(",")",       R"("b\na_1")"};
    return all;
  }

  static const std::map<char, Kind>& grammar() {
    static const std::map<char, Kind> kinds{
        {'A',
         {{"null", "d.m.then", "d.missing", "$N", "$T", "$B", "$L", "$M"},
          {"$N", "$T", "$B", "$B", "$B", "$L", "$M", "$L[$I]", "$M[$T]", "$M.z", "($B ? $A : $A)",
           "first($L)", "last($L)", "min($L)", "max($L)", "extract($T, $R)", "$A.length"}}},
        {'B',
         {{"true", "false", "d.constructor"},
          {"!$B",
           "($B && $B)",
           "($B || $B)",
           "($A && $B || $B && $A)",
           "($N < $N)",
           "($N >= $N)",
           "($T <= $T)",
           "($A > $A)",
           "($A == $A)",
           "($N == $N)",
           "($L != $L)",
           "($M == $M)",
           "($N < $N == $B)",
           "($A != null)",
           "($A in $L)",
           "($T in $M)",
           "has($M.z)",
           "$L.all(x, x > $N)",
           "$L.exists(x, x == $A)",
           "$L.exists_one(in_, in_ != $A)",
           "$T.contains($T)",
           "$T.startsWith($T)",
           "$T.endsWith($T)",
           "$T.matches($R)",
           "$T.matches($R)",
           "($B ? $B : $B)"}}},
        {'I', {{"0", "1", "2", "-1", "3"}, {"0", "1", "2", "$N"}}},
        {'N',
         {{"$n", "$n", "d.n", "d['a b']", "d.length", "d.items[1]", "class", "size"},
          {"-($N)",       "($N + $N)",     "($N - $N - $N)", "($N - ($N + $N))", "($N * $N)",
           "($N / $N)",   "($N % $N)",     "($N + $N * $N)", "size($T)",         "size($L)",
           "size($M)",    "sum($L)",       "number($T)",     "int($N)",          "int($T)",
           "abs($N)",     "floor($N)",     "ceil($N)",       "round($N)",        "round($N, $I)",
           "seconds($D)", "($B ? $N : $N)"}}},
        {'T',
         {{"$t", "$t", "d.t", "d.class", "d['7']", "d.__proto__"},
          {"($T + $T)", "string($A)", "string($N)", "fixed($N, $I)", "$T.lowerAscii()",
           "$T.upperAscii()", "$T.trim()", "$T.split($T).join($T)", "$L.join()",
           "$T.replace($T, $T)", "$T.replace($T, $T, $I)", "$T.substring($I)",
           "$T.substring($I, $I)", "base64($T)", "date($N)", "datetime($N)"}}},
        {'L',
         {{"[]", "d.items", "[$n, $n, $n]", "[$t, $t]", "[true, false, 1]"},
          {"[$A]", "[$N, $N]", "[$A, $A, $A]", "($L + $L)", "$L.map(x, x * $N)", "$M.map(k, k)",
           "$L.map(lambda, {'k': lambda})", "$L.map(d, d != 1, [d])", "$L.filter(x, x < $A)",
           "distinct($L + $L)", "sorted($L)", "$T.split($T)", "$T.split($T, $I)"}}},
        {'M',
         {{"{}", "d.m", "d"},
          {"{'z': $A}", "{'b': $N, '1': $T, '__proto__': $B}", "{($T): $A, $T: $A}"}}},
        {'D',
         {{"'2024-02-29'", "'2023-02-29'", "'1969-12-31T23:59:59.25Z'", "'2026-01-31 08:00+05:30'",
           "'2026-01-31t08:00:01,5 -0800'", "'2026-01-31T24:00'", "'0001-01-01T00:00:00+01'"},
          {"$D", "$D", "datetime($N)"}}},
        {'R',
         {{R"(r'^a$')",
           R"(r'\d+')",
           R"(r'(\w+)\W')",
           R"(r'\s')",
           R"(r'^.$')",
           R"(r'a.')",
           R"(r'(?s)a(.)')",
           R"(r'(?m)^a')",
           R"(r'(?m)b$')",
           R"(r'(?i)(é|AB)')",
           R"(r'c(?i),+a')",
           R"(r'(?i:[^a-b]+)')",
           R"(r'[[:alpha:]]{2}')",
           R"(r'[^[:^digit:]\-]+?')",
           R"(r'\pL+')",
           R"(r'[\P{Lu}]\z')",
           R"(r'\Q{0}\E')",
           R"(r'\x{1F642}|\x61')",
           R"(r'(?P<n>c)|a')",
           R"(r'\ba\b')",
           R"(r'(?U)[\D]+')",
           R"(r'[]"\\-]')",
           R"(r'\A\S{1,2}')",
           R"(r'{|\%')"},
          {"$R", "$R", "$R", "$T"}}},
    };
    return kinds;
  }

  std::string number() { return random_.pick(numbers()); }
  std::string text() { return random_.pick(texts()); }

  std::string grow(char symbol, int depth) {
    if (symbol == 'n') return "(" + number() + ")";
    if (symbol == 't') return text();
    const Kind& kind = grammar().at(depth > 0 && random_.chance(0.04) ? 'A' : symbol);
    const bool stops = depth <= 0 || random_.chance(0.25);
    const std::string& form = random_.pick(stops ? kind.leaves : kind.branches);
    std::string grown;
    for (std::size_t at = 0; at < form.size(); ++at) {
      const bool is_symbol = form[at] == '$' && std::isalpha(form[at + 1]) != 0;
      grown += is_symbol ? grow(form[++at], depth - 1) : std::string(1, form[at]);
    }
    return grown;
  }

  Random random_;
};

}  // namespace rook::test
