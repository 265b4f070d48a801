#include <catch2/catch.hpp>

#include <array>

#include "common/temp_dir.h"
#include "rook/support/files.h"
#include "rook/support/hash.h"
#include "rook/support/random.h"
#include "rook/support/text.h"

using namespace rook;
using namespace std::string_literals;
using Catch::Contains;

TEST_CASE("a diagnostic points at its character") {
  const SourceFile file{"model.yaml", "a: 1\né:\tbad\n"};
  const auto position = file.position_at(file.text.find("bad"));
  CHECK(position == Position{2, 4});
  CHECK(file.render({position, "wrong", "mend it"}) ==
        "model.yaml:2:4: error: wrong\n    2 | é: bad\n      |    ^ mend it");
  CHECK(file.render({{}, "wrong", ""}) == "model.yaml: error: wrong");
}

TEST_CASE("a long line is cut around the caret") {
  const SourceFile file{"f", std::string(500, 'a') + "X" + std::string(500, 'b')};
  const auto rendered = file.render({{1, 501}, "wrong", ""});
  CHECK_THAT(rendered, Contains("| …" + std::string(70, 'a') + "X"));
  CHECK(rendered.ends_with("| " + std::string(71, ' ') + "^"));
}

TEST_CASE("files are replaced whole, or not at all") {
  const test::TempDir folder;
  const auto path = folder / "new/file";
  CHECK(write_new_file(path, "first"));
  CHECK_FALSE(write_new_file(path, "second"));
  CHECK(read_file(path) == "first");
  write_file(path, "third\0"s);
  CHECK(read_file(path) == "third\0"s);
  CHECK(std::distance(std::filesystem::directory_iterator(folder / "new"), {}) == 1);
}

TEST_CASE("file errors name the file and the cause") {
  const test::TempDir folder;
  write_file(folder / "file", "12345");
  CHECK_THROWS_WITH(read_file(folder / "absent"), Contains("absent") && Contains("No such file"));
  CHECK_THROWS_WITH(read_file(folder.path()), Contains("Is a directory"));
  CHECK_THROWS_WITH(read_file(folder / "file", 4), Contains("limit of 4 bytes"));
  CHECK_THROWS_WITH(write_file(folder / "file/below", ""), Contains("file/below"));
}

TEST_CASE("sources are read as editors save them") {
  const test::TempDir folder;
  write_file(folder / "file", GENERATE("é\n"s, "é\r\n"s, "é\r"s, "\xEF\xBB\xBFé\n"s,
                                       "\xFF\xFE\xE9\0\n\0"s, "\xFE\xFF\0\xE9\0\n"s));
  CHECK(read_source(folder / "file", 100).text == "é\n");
}

TEST_CASE("a source that is not text is refused at the bad byte") {
  const test::TempDir folder;
  write_file(folder / "file", GENERATE("a\nb\xE9"s, "a\nb\0"s));
  CHECK_THROWS_WITH(read_source(folder / "file", 100), Contains(":2:2: error"));
}

TEST_CASE("UTF-8 is checked strictly") {
  CHECK_FALSE(find_invalid_utf8("aé€😀"));
  for (const auto* bad : {"\x80", "\xC0\x80", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    CHECK(find_invalid_utf8("a"s + bad) == 1U);
  }
  CHECK(to_valid_utf8("a\xFFé") == "a\uFFFDé");
}

TEST_CASE("text is made fit to show") {
  CHECK(shorten("ééé", 3) == "ééé");
  CHECK(shorten("éééé", 3) == "éé…");
  CHECK(printable("a\x1B[0m\r\n\t\xC2\x9B£") == "a\\x1b[0m\\x0d\n\t\\x9b£");
  CHECK(lower_ascii("AÉz") == "aÉz");
  CHECK(counted(1, "step") == "1 step");
  CHECK(counted(1002003, "step") == "1,002,003 steps");
}

TEST_CASE("a near miss gets a suggestion, anything else the choices") {
  CHECK(suggest("requries", {"request", "requires"}) == "did you mean 'requires'?");
  CHECK(suggest("zzz", {"json", "form"}) == "expected one of: json, form");
  CHECK(suggest("zzz", {}).empty());
}

TEST_CASE("hashes are stable and keep parts apart") {
  CHECK(sha256("abc") == "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(hash_of(0U) == 0xe220a8397b1dcdaf);
  CHECK(hash_of("ab", "c") != hash_of("a", "bc"));
}

TEST_CASE("a seed and a stream decide the numbers") {
  CHECK(Random(7, 1).next() == Random(7, 1).next());
  CHECK(Random(7, 1).next() != Random(7, 2).next());
  CHECK(Random(7, 1).next() != Random(1, 7).next());
}

TEST_CASE("weighted choices follow their weights") {
  Random random(1);
  const std::array weights{0.0, 1.0, 3.0, 0.0};
  std::array<int, 4> counts{};
  for (int draw = 0; draw < 4000; ++draw) {
    ++counts.at(random.weighted(weights));
  }
  CHECK(counts[0] + counts[3] == 0);
  CHECK(counts[2] == Approx(3000).margin(150));
}
