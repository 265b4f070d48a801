#include "rook/regression/fingerprint.h"

#include <catch2/catch.hpp>

namespace {

using rook::regression::fingerprint;

bool same_python(std::string_view one, std::string_view other) {
  return fingerprint("a.py", one) == fingerprint("a.py", other);
}

bool same_javascript(std::string_view one, std::string_view other) {
  return fingerprint("a.mjs", one) == fingerprint("a.mjs", other);
}

}  // namespace

TEST_CASE("what a formatter changes leaves the fingerprint as it is") {
  CHECK(same_python("assert a <= b, f(x, 'y')\n",
                    "assert (\r\n  a <= b\r\n), f(\n x,\n \"y\",\n)  # why\n"));
  CHECK(same_python("for a, b in c or d:\n\treturn a, b",
                    "for (a, b) in (c or d):\n  return (a, b)"));
  CHECK(same_python("x = 'a' f'{b[\"c\"]}'", "x = f\"a{b['c']}\""));
  CHECK(same_javascript("const f = (a) => ({\"k\": a && b || c});",
                        "const f = a => ({\n k: (a && b) || c,\n})"));
  CHECK(same_javascript("return `${f('a')}` + /'/.x;", "return (\n`${f(\"a\")}` +\n /'/.x\n)"));
}

TEST_CASE("a change of meaning changes the fingerprint") {
  CHECK_FALSE(same_python("assert a, b", "assert (a, b)"));
  CHECK_FALSE(same_python("assert a, b", "assert (a,), b"));
  CHECK_FALSE(same_python("assert a", "# assert a"));
  CHECK_FALSE(same_python("x = a - b - c", "x = a - (b - c)"));
  CHECK_FALSE(same_python("x = not a and b", "x = not (a and b)"));
  CHECK_FALSE(same_python("if a:\n  return\nassert b", "if a:\n  return\n  assert b"));
  CHECK_FALSE(same_python("f('a b')", "f('ab')"));
  CHECK_FALSE(same_javascript("ok(a, b)", "ok((a, b))"));
  CHECK_FALSE(same_javascript("return check()", "return\ncheck()"));
  CHECK_FALSE(same_javascript("x = a && (b || c)", "x = a && b || c"));
}
