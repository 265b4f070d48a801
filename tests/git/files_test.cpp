#include "rook/git/files.h"

#include <sys/stat.h>

#include <catch2/catch.hpp>

#include "common/shell.h"
#include "common/temp_dir.h"
#include "rook/support/files.h"

namespace rook::git {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

Names listed(const fs::path& folder) {
  const std::vector<fs::path> files = list_files(folder);
  return {files.begin(), files.end()};
}

void write_project(const fs::path& folder) {
  write_file(folder / ".gitignore", "*.log\n!kept.log\nbuild/\n/local.py\n");
  write_file(folder / "src/.gitignore", "generated.py\n");
  for (const char* name : {"app.py", "local.py", "kept.log", "run.log", "build/out.py", "src/build",
                           "src/local.py", "src/generated.py", "src/deep/run.log"}) {
    write_file(folder / name, "x");
  }
}

const Names project_files{".gitignore",     "app.py",    "kept.log",
                          "src/.gitignore", "src/build", "src/local.py"};

TEST_CASE("ignore files hold where there is no repository") {
  const test::TempDir folder;
  write_project(folder.path());
  CHECK(listed(folder.path()) == project_files);
  CHECK(listed(folder / "missing").empty());
}

TEST_CASE("ignore rules hold in every kind of repository") {
  const test::TempDir folder;
  write_project(folder.path());
  test::shell(folder.path(), GENERATE("git init -q", "git init -q --object-format=sha256",
                                      "git init -q && git config core.repositoryformatversion 1 && "
                                      "git config extensions.worktreeConfig true",
                                      // Only root can give a repository away.
                                      "git init -q && { [ $(id -u) != 0 ] || chown -R 54321 .; }"));
  write_file(folder / ".git/info/exclude", "notes.txt\n");
  write_file(folder / "notes.txt", "x");
  CHECK(listed(folder.path()) == project_files);
}

TEST_CASE("a tracked file is not ignored, but its neighbours are") {
  const test::TempDir folder;
  write_file(folder / ".gitignore", "lib/\n");
  write_file(folder / "lib/orders.js", "x");
  write_file(folder / "lib/private.js", "x");
  test::shell(folder.path(), "git init -q && git add -f lib/orders.js");
  CHECK(listed(folder.path()) == Names{".gitignore", "lib/orders.js"});
}

TEST_CASE("a folder inside a larger repository follows that one's rules too") {
  const test::TempDir outer;
  test::shell(outer.path(), GENERATE("git init -q", "git init -q --object-format=sha256"));
  write_file(outer / ".gitignore", "*.bak\n");
  write_project(outer / "apps/shop");
  write_file(outer / "apps/shop/app.bak", "x");
  CHECK(listed(outer / "apps/shop") == project_files);
}

TEST_CASE("a folder that an outer repository ignores follows its own rules") {
  const test::TempDir outer;
  test::shell(outer.path(), "git init -q");
  write_file(outer / ".gitignore", GENERATE("apps/", "shop", "*", "/apps/shop/**"));
  write_project(outer / "apps/shop");
  CHECK(listed(outer / "apps/shop") == project_files);
}

TEST_CASE("only regular files are listed, and no link is followed") {
  const test::TempDir folder;
  const test::TempDir outside;
  write_file(outside / "private.txt", "x");
  write_file(folder / "app.py", "x");
  fs::create_symlink(outside / "private.txt", folder / "link.txt");
  fs::create_directory_symlink(outside.path(), folder / "linked");
  fs::create_symlink("loop", folder / "loop");
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK(listed(folder.path()) == Names{"app.py"});
}

}  // namespace
}  // namespace rook::git
