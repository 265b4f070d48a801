#include "rook/model/document.h"

#include <catch2/catch.hpp>

#include "rook/value/json.h"

namespace rook::model {
namespace {

std::string as_json(const std::string& text) {
  return to_json(read_document({"api", text}).root);
}

}  // namespace

TEST_CASE("a document may be JSON or YAML") {
  CHECK(as_json(R"({"a": [1, 2.50]})") == R"({"a":[1,2.5]})");
  CHECK(as_json("a:\n  - 1\n  - '2'\n  - no\n  - true\n  -\n") ==
        R"({"a":[1,"2","no",true,null]})");
  CHECK(as_json("{a: b}") == R"({"a":"b"})");
  CHECK(as_json("") == "null");
}

TEST_CASE("a document's keys are text as written") {
  CHECK(as_json("200: a\n1.10: b\ntrue: c\n") == R"({"200":"a","1.10":"b","true":"c"})");
}

TEST_CASE("a document may hold what a model may not") {
  CHECK(as_json("a: 1\na: 2\n") == R"({"a":2})");
  CHECK(as_json("a: !Ref b\nc: !!str 1\nd: .inf\n") == R"({"a":"b","c":"1","d":".inf"})");
  CHECK(as_json("a: {{ b }}\n---\nc: 1\n") == R"({"a":{}})");
  CHECK(as_json("a: &a [*a]\n") == R"({"a":[null]})");
}

TEST_CASE("a surrogate pair is one character in double quotes, and nowhere else") {
  CHECK(as_json(R"(--- {"\ud83d\ude42": "\\\uD83D\uDE42!", b: 'x "\ud83d\ude42"'})") ==
        R"({"🙂":"\\🙂!","b":"x \"\\ud83d\\ude42\""})");
  CHECK_THROWS_WITH(as_json(R"(a: "\ud83d")"), Catch::Contains("api:1:5: error: this escape"));
}

TEST_CASE("a document's own keys win over merged ones") {
  CHECK(as_json("- &a {x: 1, y: 1}\n- {x: 2, <<: *a}\n") == R"([{"x":1,"y":1},{"x":2,"y":1}])");
}

TEST_CASE("a broken document is refused with its line") {
  CHECK_THROWS_WITH(as_json("a: 1\nb: 'open\nc: 2\n"), Catch::Contains("api:2:"));
  CHECK_THROWS_WITH(as_json("{\"a\": 1,\n\"b\": }"), Catch::Contains("api:2:"));

  std::string bomb = "- &a0 [x, x]\n";
  for (int level = 1; level < 40; ++level) {
    const auto below = "*a" + std::to_string(level - 1);
    bomb.append("- &a").append(std::to_string(level));
    bomb.append(" [").append(below).append(", ").append(below).append("]\n");
  }
  CHECK_THROWS_WITH(as_json(bomb), Catch::Contains("too large"));
}

}  // namespace rook::model
