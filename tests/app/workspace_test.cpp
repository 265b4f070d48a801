#include "rook/app/workspace.h"

#include <sys/stat.h>
#include <catch2/catch.hpp>

#include <set>

#include "common/temp_dir.h"
#include "rook/support/files.h"

using namespace rook;
using app::Workspace;
namespace fs = std::filesystem;

namespace {

std::set<std::string> files_under(const fs::path& root) {
  std::set<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_directory()) files.insert(entry.path().lexically_relative(root));
  }
  return files;
}

}  // namespace

TEST_CASE("a workspace holds the repo's own files and no others") {
  const test::TempDir repo;
  for (const auto* name : {"app.py", ".env", "rook/rook.yaml", "reports/a", ".git/HEAD",
                           "lib/__pycache__/a.pyc", "rook/reports/report.json", "home/token"}) {
    write_file(repo / name, name);
  }
  REQUIRE(::mkfifo((repo / "pipe").c_str(), 0600) == 0);
  const Workspace workspace(repo / ".", repo / "home");
  CHECK(files_under(workspace.root()) ==
        std::set<std::string>{".env", "app.py", "reports/a", "rook/rook.yaml"});
  CHECK(read_file(workspace.root() / "app.py") == "app.py");
  CHECK(fs::status(workspace.root()).permissions() == fs::perms::owner_all);
  CHECK(fs::is_directory(workspace.run_folder()));
}

TEST_CASE("modes and times are kept, but folders become writable") {
  const test::TempDir repo;
  const test::TempDir home;
  write_file(repo / "bin/run", "");
  const auto time = fs::last_write_time(repo / "bin/run") - std::chrono::hours(100);
  fs::last_write_time(repo / "bin/run", time);
  fs::permissions(repo / "bin/run", fs::perms{0751});
  fs::permissions(repo / "bin", fs::perms{0555});
  const Workspace workspace(repo.path(), home.path());
  fs::permissions(repo / "bin", fs::perms::owner_all);
  CHECK((fs::last_write_time(workspace.root() / "bin/run") == time));
  CHECK(fs::status(workspace.root() / "bin/run").permissions() == fs::perms{0751});
  CHECK(fs::status(workspace.root() / "bin").permissions() == fs::perms{0755});
}

TEST_CASE("links stay links, and none leads back into the repo") {
  const test::TempDir folder;
  write_file(folder / "repo/data/db", "");
  write_file(folder / "neighbour", "outside");
  const auto copied_target = [&](const fs::path& target) {
    fs::remove(folder / "repo/data/link");
    fs::create_symlink(target, folder / "repo/data/link");
    return fs::read_symlink(Workspace(folder / "repo", folder / "home").root() / "data/link");
  };
  CHECK(copied_target("./db") == "./db");
  CHECK(copied_target("link") == "link");
  CHECK(copied_target(folder / "repo/data/db") == "db");
  CHECK(copied_target(folder / "repo/not-yet") == "../not-yet");
  CHECK(copied_target("../../repo/data") == ".");
  CHECK(copied_target(folder / "neighbour") == folder / "neighbour");
  CHECK(copied_target("../../neighbour") == fs::canonical(folder / "neighbour"));
}

TEST_CASE("only the newest unused workspaces are kept") {
  const test::TempDir repo;
  const test::TempDir home;
  write_file(home / "workspaces/notes/file", "");
  const Workspace in_use(repo.path(), home.path());
  std::vector<fs::path> finished;
  finished.reserve(13);
  while (finished.size() < 13) {
    finished.push_back(Workspace(repo.path(), home.path()).root());
  }
  CHECK(fs::exists(in_use.root()));
  CHECK(fs::exists(home / "workspaces/notes/file"));
  CHECK_FALSE(fs::exists(finished[1]));
  CHECK(fs::exists(finished[2]));
}

TEST_CASE("an unusable repo or home is an error") {
  const test::TempDir folder;
  write_file(folder / "file", "");
  CHECK_THROWS_WITH(Workspace(folder / "absent", folder / "home"), Catch::Contains("absent"));
  CHECK_THROWS_AS(Workspace(folder / "file", folder / "home"), Error);
  CHECK_THROWS_WITH(Workspace(folder.path(), folder / "file"),
                    Catch::Contains("cannot create a workspace"));
}
