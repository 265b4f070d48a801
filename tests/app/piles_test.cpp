#include "rook/app/piles.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "common/shell.h"
#include "common/temp_dir.h"
#include "rook/support/files.h"

namespace rook::app {
namespace {

namespace fs = std::filesystem;

// The higher its number, the longer ago it was used.
void age_by_number(const fs::path& entry, int number) {
  fs::last_write_time(entry, fs::file_time_type::clock::now() - std::chrono::hours(number + 1));
}

TEST_CASE("the oldest examples and patches go, unless a run holds them") {
  const test::TempDir home;
  const auto example = [&](int number) { return home / fmt::format("examples/{:016x}", number); };
  const auto patch = [&](int number) {
    return home / fmt::format("patches/cx_001-{:08x}.patch", number);
  };
  for (int number = 0; number < 102; ++number) {
    fs::create_directories(example(number) / "shop");
    write_file(patch(number), "");
    age_by_number(example(number), number);
    age_by_number(patch(number), number);
  }
  const Descriptor held = hold_if_piled(example(101) / "shop", home.path());
  age_by_number(example(101), 101);
  trim(Pile::examples, home.path());
  trim(Pile::patches, home.path());

  CHECK(fs::exists(example(99)));
  CHECK_FALSE(fs::exists(example(100)));
  CHECK(fs::exists(example(101)));
  CHECK(fs::exists(patch(99)));
  CHECK_FALSE(fs::exists(patch(100)));
}

TEST_CASE("an old clone stays if it has what its remote lacks") {
  const std::string change = GENERATE("true", "touch new", "echo more >>file", "git branch fix",
                                      "git commit -q --allow-empty -m more");
  CAPTURE(change);
  const test::TempDir home;
  for (int number = 0; number < 10; ++number) {
    fs::create_directories(home / fmt::format("clones/{:08x}", number));
  }
  test::shell(home.path(),
              "git init -q remote && "
              "cd remote && touch file && git add file && git commit -q -m first && "
              "git clone -q . ../clones/ffffffff/shop && cd ../clones/ffffffff/shop && " +
                  change);
  age_by_number(home / "clones/ffffffff", 0);
  trim(Pile::clones, home.path());
  CHECK(fs::exists(home / "clones/ffffffff") == (change != "true"));
}

}  // namespace
}  // namespace rook::app
