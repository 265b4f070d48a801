#include "rook/support/paths.h"

#include <catch2/catch.hpp>

#include "common/temp_dir.h"

using namespace rook;

TEST_CASE("a path is within a folder by its names, and leads into it by its links") {
  CHECK(is_within("/a/b", "/a/b"));
  CHECK(is_within("/a/b/c", "/a/b"));
  CHECK_FALSE(is_within("/a/bc", "/a/b"));

  const test::TempDir folder;
  std::filesystem::create_directory(folder / "repo");
  std::filesystem::create_directory_symlink("..", folder / "repo/up");
  std::filesystem::create_symlink("loop", folder / "repo/loop");
  CHECK(leads_into(folder / "repo/up/repo/new", folder / "repo/"));
  CHECK_FALSE(leads_into(folder / "repo/up/new", folder / "repo"));
  CHECK_FALSE(leads_into(folder / "repo/loop", folder / "repo"));
  CHECK_FALSE(leads_into(folder / "repo", ""));
}
