#include "rook/support/lines.h"

#include <catch2/catch.hpp>

#include "rook/support/shell_word.h"

using namespace rook;

TEST_CASE("one line holds nothing that moves the cursor or turns text around") {
  CHECK(on_one_line("a\nb\tc\r\x1b[2J") == R"(a b c\x0d\x1b[2J)");
  CHECK(on_one_line("\xE2\x80\xAE \xE2\x81\xA6 \xE2\x80\xA8 … ‧ שלום") ==
        R"(\u202e \u2066 \u2028 … ‧ שלום)");
}

TEST_CASE("a word of a command that is shown stays on its line") {
  CHECK(shell_word("a/b.c") == "a/b.c");
  CHECK(shell_word("café au lait") == "'café au lait'");
  CHECK(shell_word("a\n'\x1b"
                   "1\xff") == R"($'a\012\047\0331\377')");
}

TEST_CASE("the last lines are whole, unless one alone is too long") {
  const std::string line = std::string(999, 'a') + "\n";
  CHECK(last_lines("short\n") == "short\n");
  CHECK(last_lines("first\n" + line + line) == line + line);
  CHECK(last_lines(line + line + "last") == line + "last");
  CHECK(last_lines(std::string(5000, 'b') + "\n") == std::string(1999, 'b') + "\n");
}
