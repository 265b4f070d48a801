#include "rook/support/secrets.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "rook/support/hash.h"
#include "rook/support/tokens.h"

using namespace rook;

TEST_CASE("secrets are taken out wherever they stand") {
  Secrets secrets;
  secrets.add("short");
  secrets.add("abcdef");
  CHECK(secrets.redact("short xabcdefx abcde abcdef") == "short x[secret]x abcde [secret]");
  secrets.add("defghijk");
  CHECK(secrets.redact("<abcdefghijk>") == "<[secret]>");
}

TEST_CASE("a secret is known however it is escaped") {
  Secrets secrets;
  secrets.add("a \"é/🙂&\\'");
  const std::string spelling =
      GENERATE(R"(a \"é/🙂&\\')", R"(a \u0022\u00e9\/\ud83d\uDE42\u0026\\\u0027)",
               R"(a \\\"é/🙂&\\\\')", R"(a "\xc3\xa9/\xf0\x9f\x99\x82&\\\')",
               "a%20%22%C3%A9%2F%F0%9F%99%82%26%5C%27", "a+%22%c3%a9/%f0%9f%99%82%26%5c'",
               "a%2520%2522é/🙂%2526%255C'", "a &quot;&#233;/&#x1F642;&amp;\\&#39;");
  CHECK(secrets.redact("50% \\n(" + spelling + ")&lt;") == "50% \\n([secret])&lt;");
}

TEST_CASE("an escaped cookie is known by what it stands for") {
  Secrets secrets;
  secrets.add("s%3Aab.cd");
  CHECK(secrets.redact("s:ab.cd s%3Aab.cd") == "[secret] [secret]");
}

TEST_CASE("base64 that holds a secret goes as a whole") {
  Secrets secrets;
  secrets.add("ab>\"e~");
  const std::string before = GENERATE("", "a", "user:");
  CHECK(secrets.redact("Basic " + to_base64url(before + "ab>\"e~") + ".") == "Basic [secret].");
  CHECK(secrets.redact("x" + to_base64url(before + "ab>\\\"e~}")) == "[secret]");
  CHECK(secrets.redact(R"({"a":"YWI%2BImV%2b"})") == R"({"a":"[secret]"})");
  CHECK(secrets.redact(to_base64(before + "harmless")) == to_base64(before + "harmless"));
}

TEST_CASE("a secret is known when it is cut") {
  Secrets secrets;
  secrets.add("correct horse battery staple again");
  CHECK(secrets.redact("(correct horse battery stap…)") == "([secret]…)");
  CHECK(secrets.redact("a correct horse") == "a correct horse");

  // These come too late to have more than their ends kept.
  for (unsigned actor = 0; actor < 3000; ++actor) {
    secrets.add(fmt::format("{:016x}", hash_of(actor)));
  }
  secrets.add("k5Fy8Pw2Gs6Du3Xe7Rt4Ab9M");
  CHECK(secrets.redact("t=k5Fy8Pw2Gs6Du3… …Du3Xe7Rt4Ab9M k5Fy") == "t=[secret]… …[secret] k5Fy");
  CHECK(secrets.redact("/a/k5Fy8Pw2Gs6Du3Xe7Rt4Ab9M/b") == "/a/[secret]/b");
  CHECK(secrets.redact(to_base64("k5Fy8Pw2Gs6Du3Xe7Rt4Ab9M").substr(0, 17)) == "[secret]");
}

TEST_CASE("what a secret has in common with ordinary text stays") {
  Secrets secrets;
  for (const char* secret : {"password123", "admin@example.test", "2026-01-31T12:00:00Z",
                             "postgres://shop:pw@localhost:5432/shop"}) {
    secrets.add(secret);
  }
  const std::string text = "password of bob@example.test at 2026-01-31T12:30:00Z, localhost:5432";
  CHECK(secrets.redact(text) == text);
}

TEST_CASE("escapes that are cut short or mean nothing stay") {
  Secrets secrets;
  secrets.add("abcdef");
  const std::string text = GENERATE("", "\\", "%4", "\\u12", "\\ud83d\\u", "&#", "&#;", "&#x;",
                                    "&#9999999;", "%-1", "=========");
  CHECK(secrets.redact(text) == text);
}
