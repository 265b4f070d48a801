#include "rook/support/encoding.h"

#include <catch2/catch.hpp>

namespace rook {

using namespace std::string_literals;

TEST_CASE("text is written back as it was saved") {
  const std::string saved =
      GENERATE("aé\n"s, "aé\r\n"s, "\xEF\xBB\xBF"s + "aé\r\n", "\xFF\xFE"s + "a\0\xE9\0\r\0\n\0"s,
               "\xFE\xFF\0a\0\xE9\0\n"s, "a\0\xE9\0\n\0"s, "\0a\0\xE9\0\n"s);
  CHECK(decode_text(saved) == "aé\n");
  CHECK(encode_like("aé\n", saved) == saved);
}

TEST_CASE("line ends are kept where they are content") {
  CHECK(to_utf8("\xFF\xFE\r\0\n\0\n\0"s) == "\r\n\n");
  CHECK(decode_text("a\r\n\nb\r\rc") == "a\n\nb\n\nc");
}

TEST_CASE("damaged UTF-16 is refused where it breaks off") {
  const std::string start = "\xFF\xFE\n\0x\0"s;
  CHECK_THROWS_WITH(decode_source("file", start + GENERATE("y"s, "\x3D\xD8y\0"s)),
                    Catch::StartsWith("file:2:2: error: this is not UTF-16 text"));
}

}  // namespace rook
