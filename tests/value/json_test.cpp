#include "rook/value/json.h"

#include <catch2/catch.hpp>

namespace rook {
namespace {

Value json(std::string_view text) {
  return try_parse_json(text).value();
}

std::string nested_lists(std::size_t depth) {
  return std::string(depth, '[') + std::string(depth, ']');
}

TEST_CASE("JSON survives a round trip") {
  const std::string text =
      GENERATE("null", "[]", "{}", R"({"z":[1,true,{"":null}],"a":{"b":[[],"é"]}})",
               "[18446744073709551615,-9223372036854775809,0.1000000000000000000000000001]",
               R"("a\"b\\c\n\u0000\u001f")");
  CHECK(to_json(json(text)) == text);
}

TEST_CASE("what is not JSON is refused") {
  const std::string text = GENERATE("", " ", "{", "[1,]", "1 2", "NaN", "01", "{'a':1}", "\"\xff\"",
                                    "1e-999999999", "1e400", "<html>");
  CHECK_FALSE(try_parse_json(text));
  CHECK_FALSE(try_parse_json(std::string("1\0x", 3)));
}

TEST_CASE("nesting is limited") {
  CHECK(try_parse_json(nested_lists(max_json_depth)));
  CHECK_FALSE(try_parse_json(nested_lists(max_json_depth + 1)));
  CHECK_FALSE(try_parse_json(nested_lists(1'000'000)));
}

TEST_CASE("of repeated keys the last counts, in small and large maps") {
  const int count = GENERATE(3, 5000);
  std::string text = R"({"k1":"first")";
  for (int key = 0; key < count; ++key) {
    text += ",\"k" + std::to_string(key) + "\":" + std::to_string(key);
  }
  const Value map = json(text + "}");
  CHECK(std::ssize(map.as_map()) == count);
  CHECK(map.as_map().front().first == "k1");
  CHECK(*map.find("k1") == Value(1));
  CHECK(*map.find("k" + std::to_string(count - 1)) == Value(count - 1));
  CHECK(map.find("k") == nullptr);
}

TEST_CASE("equality is deep and blind to the order of keys") {
  CHECK(json(R"({"a":[1.0],"b":2})") == json(R"({"b":2,"a":[1]})"));
  CHECK(json(R"({"a":1})") != json(R"({"b":1})"));
  CHECK(json("[1,2]") != json("[2,1]"));
  CHECK(json("1") != json("\"1\""));
  CHECK(json("[]") != json("{}"));
}

TEST_CASE("invalid UTF-8 is replaced on the way out") {
  CHECK(to_json(Value::Map{{"k\xc3", "a\xffz"}}) == "{\"k\uFFFD\":\"a\uFFFDz\"}");
}

TEST_CASE("the other ways to write a value") {
  const Value small = json(R"({"a":[1,2],"b":"x"})");
  CHECK(to_spaced_json(small) == R"({"a": [1, 2], "b": "x"})");
  CHECK(to_pretty_json(small) == to_spaced_json(small));
  CHECK(to_plain_text(small) == to_json(small));
  CHECK(to_plain_text("a\"b") == "a\"b");

  const std::string wide(95, 'w');
  const Value large = Value::Map{{"small", small}, {"wide", Value::List{wide, 1}}};
  CHECK(to_pretty_json(large) ==
        "{\n  \"small\": {\"a\": [1, 2], \"b\": \"x\"},\n  \"wide\": [\n    \"" + wide +
            "\",\n    1\n  ]\n}");
}

TEST_CASE("a broken file is reported with its place") {
  CHECK_THROWS_WITH(parse_json({"cx.json", "{\n  \"a\": ,\n}"}),
                    Catch::StartsWith("cx.json:2:8: error: invalid JSON: unexpected ','"));
  CHECK_THROWS_WITH(parse_json({"cx.json", nested_lists(300)}), Catch::Contains("200 deep"));
  CHECK_THROWS_AS(parse_json({"cx.json", ""}), SourceError);
}

TEST_CASE("a pointer leads to the place of its value") {
  const SourceFile file{"cx.json", R"( {"note": "]}\"", "a/b": 1,
"steps": [{"x": [1, {}]},
  {"action": "buy"}]})"};
  CHECK(locate_in_json(file, "") == Position{1, 2});
  CHECK(locate_in_json(file, "/a~1b") == Position{1, 26});
  CHECK(locate_in_json(file, "/steps/1/action") == Position{3, 14});
  CHECK(locate_in_json(file, "/steps/1/actor/name") == Position{3, 3});
  CHECK(locate_in_json(file, "/steps/7") == Position{2, 10});
}

}  // namespace
}  // namespace rook
