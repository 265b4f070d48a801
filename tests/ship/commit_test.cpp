#include <catch2/catch.hpp>
#include <map>

#include "common/shell.h"
#include "common/temp_dir.h"
#include "rook/ship/ship.h"
#include "rook/support/files.h"

namespace rook::ship {
namespace {

namespace fs = std::filesystem;
using test::shell;
using Files = std::map<std::string, std::string>;

constexpr const char* manifest = "rook/regressions/manifest.json";
constexpr const char* fixed_app = "fixed\n2\n3\n4\n5\n";

// A repository with a project in shop/, and a clone of it in work/ that `prepare` may change.
class Project {
 public:
  explicit Project(const std::string& prepare = "") {
    shell(outer_.path(), R"(
      git init -q -b main origin; cd origin; mkdir shop other; echo x > other/file
      seq 5 > shop/app; echo x > shop/notes; echo '*.log' > .gitignore; git add -A
      git commit -qm first; git commit -q --allow-empty -m second; cd ..
      git clone -q origin work; cd work/shop
    )" + prepare);
  }

  fs::path folder() const { return outer_ / "work/shop"; }
  std::string run(const std::string& script) const { return shell(folder(), script); }
  std::unique_ptr<git::Checkout> open() const { return git::Checkout::open(folder()); }

  // The working manifest holds one more finding than the committed one.
  Shipment ship(const std::string& app = fixed_app) const {
    write_file(folder() / "rook/rook.yaml", "model\n");
    write_file(folder() / manifest, "one\ntwo\n");
    const std::string before = state();
    Shipment shipment = commit_fix(
        *open(), {"rook/fix-x",
                  "Fix it",
                  {{"app", git::File{app}}},
                  {{"rook/rook.yaml", git::File{"model\n"}}, {manifest, git::File{"one\n"}}}});
    CHECK(state() == before);
    return shipment;
  }

  void follow(const Shipment& shipment) const {
    for (const std::string& command : shipment.next_commands)
      shell(fs::current_path(), command);
    CHECK(run("git rev-parse HEAD") == shipment.commit + '\n');
    CHECK(run(std::string("tr -d '\\r' < ") + manifest) == "one\ntwo\n");
  }

  Files undoing() const {
    Files files;
    for (const auto& [path, file] : open()->undo_uncommitted_work())
      files[path] = file ? file->content : "(deleted)";
    return files;
  }

 private:
  std::string state() const {
    return run(R"sh(git rev-parse HEAD; cat "$(git rev-parse --git-path HEAD)"
                  cksum "$(git rev-parse --git-path index)"; find . -type f -exec cksum {} +)sh");
  }

  test::TempDir outer_;
};

TEST_CASE("any checkout gets one commit, and commands that merge it") {
  const std::string anew = "cd ../..; rm -rf work; ";
  const std::string prepare = GENERATE_COPY(
      as<std::string>(), "", "git checkout -q --detach", "git update-index --split-index",
      "git update-index --index-version 4", "echo rook > .gitignore",
      "git sparse-checkout set shop", "git sparse-checkout set --sparse-index shop",
      anew + "git clone -q --depth 1 \"file://$PWD/origin\" work",
      anew + "git -C origin worktree add -q ../work",
      anew + "git clone -q -c core.autocrlf=true origin work",
      "mkdir -p rook/regressions; echo 0 > rook/regressions/manifest.json; git add rook; "
      "git commit -qm manifest",
      "printf 'fixed\\n2\\n3\\n4\\n5\\n' > app");
  INFO(prepare);
  const Project project(prepare);
  const Shipment shipment = project.ship();

  CHECK(shipment.branch == "rook/fix-x");
  CHECK(project.run("git diff --name-only HEAD rook/fix-x") ==
        "shop/app\nshop/rook/regressions/manifest.json\nshop/rook/rook.yaml\n");
  CHECK(project.run("git rev-parse rook/fix-x^") == project.run("git rev-parse HEAD"));
  project.follow(shipment);
  CHECK(project.run("git status --porcelain -uno") == " M shop/rook/regressions/manifest.json\n");
  project.run("git fsck --strict");
}

TEST_CASE("the user's own work stays out of the commit, and outlasts the merge") {
  const Project project(
      "echo 6 >> app; echo staged > notes; mkdir rook; echo x > rook/mine; "
      "git add notes rook/mine");
  const Shipment shipment = project.ship();
  CHECK(project.run("git show rook/fix-x:shop/app rook/fix-x:shop/notes") ==
        std::string(fixed_app) + "x\n");

  project.follow(shipment);
  CHECK(read_file(project.folder() / "app") == std::string(fixed_app) + "6\n");
  CHECK(project.run("git diff --cached --name-only") == "shop/notes\nshop/rook/mine\n");
}

TEST_CASE("an older stash is never popped") {
  const Project project("echo old > notes; git stash -q; echo 6 >> app");
  const Shipment shipment = project.ship();
  project.run("git checkout -q app");
  for (const std::string& command : shipment.next_commands)
    shell(fs::current_path(), command + " || true");
  CHECK(project.run("git rev-parse HEAD") == shipment.commit + '\n');
  CHECK(project.run("cat notes; git show stash:shop/notes") == "x\nold\n");
}

TEST_CASE("a branch is used again for the same fix, and left alone for another") {
  const Project project;
  const Shipment first = project.ship();
  CHECK(project.ship().commit == first.commit);
  CHECK(project.ship("other\n").branch == "rook/fix-x-2");
  CHECK(project.ship("other\n").branch == "rook/fix-x-2");
  CHECK(project.run("git rev-parse rook/fix-x") == first.commit + '\n');
}

TEST_CASE("a branch named rook is no obstacle") {
  const Project project("git checkout -qb rook");
  const Shipment shipment = project.ship();
  CHECK(shipment.branch == "rook-fix-x");
  project.follow(shipment);
}

TEST_CASE("uncommitted work is found, whatever the index says") {
  const std::string app = "1\n2\n3\n4\n5\n";
  const auto [prepare, expected] = GENERATE_COPY(table<std::string, Files>({
      {"echo x > run.log; echo y > ../other/file; touch app", {}},
      {"git config core.autocrlf true; rm app; git checkout -q app; touch app", {}},
      {"echo 'app filter=x' > ../.gitattributes; git config filter.x.smudge 'sed s/$/x/'; "
       "rm app; git checkout -q app; touch app",
       {}},
      {"git config core.filemode false; chmod +x app", {}},
      {"git -C .. sparse-checkout set --no-cone /shop/app", {}},
      {"chmod +x app; rm notes", {{"app", app}, {"notes", "x\n"}}},
      {"git update-index --assume-unchanged app; echo y > app", {{"app", app}}},
      {"git update-index --skip-worktree app; echo y > app", {{"app", app}}},
      {"mkdir new; ln -s ../app new/link; echo x > a.log; git add -f a.log",
       {{"new/link", "(deleted)"}, {"a.log", "(deleted)"}}},
      {"rm app; mkdir app; echo x > app/in", {{"app", app}, {"app/in", "(deleted)"}}},
  }));
  INFO(prepare);
  CHECK(Project(prepare).undoing() == expected);
}

TEST_CASE("a folder with no committed file is no checkout") {
  const test::TempDir folder;
  shell(folder.path(), "git init -q; mkdir new; echo x > file");
  CHECK(git::Checkout::open(folder.path()) == nullptr);
  shell(folder.path(), "git add file; git commit -qm first");
  CHECK(git::Checkout::open(folder.path()) != nullptr);
  CHECK(git::Checkout::open(folder / "new") == nullptr);
}

TEST_CASE("a remote is on GitHub only by its host") {
  const Project project("git config url.https://github.com/.insteadOf gh:");
  const auto name_for = [&](const std::string& url) {
    project.run("git remote set-url origin " + url);
    return github_name(*project.open()).value_or("");
  };
  for (const char* url : {"https://github.com/acme/shop", "https://me:pw@GitHub.com/acme/shop.git/",
                          "git@github.com:acme/shop.git", "gh:acme/shop",
                          "ssh://git@ssh.github.com:443/acme/shop.git"}) {
    CHECK(name_for(url) == "acme/shop");
  }
  for (const char* url : {"https://github.com.example.test/acme/shop", "/srv/github.com/acme/shop",
                          "https://github.com@example.test/acme/shop", "https://github.com/acme"}) {
    CHECK(name_for(url).empty());
  }
}

TEST_CASE("a location is remote only if it is no path here") {
  for (const char* location : {"acme/shop", "https://example.test/shop", "git@example.test:shop",
                               "file:///srv/shop.git"}) {
    CHECK(is_remote(location));
  }
  for (const char* location : {".", "shop", "./shop", "../shop", "/acme/shop", "a/b/c", "a:b"}) {
    CHECK_FALSE(is_remote(location));
  }
}

TEST_CASE("a second fetch brings new commits, and keeps the first run's work") {
  const test::TempDir outer;
  const std::string url = "file://" + (outer / "shop").string();
  shell(outer.path(),
        "git init -q -b trunk shop; cd shop; echo 1 > app; git add -A; git commit -qm 1");
  const fs::path clone = fetch(url, outer / "home");
  CHECK(clone.filename() == "shop");

  shell(clone,
        "git commit -q --allow-empty -m mine; mkdir rook; echo shipped > rook/model; "
        "echo more > rook/manifest; echo x > rook/finding");
  const Shipment shipment =
      commit_fix(*git::Checkout::open(clone),
                 {"rook/fix-x", "Fix it", {}, {{"rook/model", git::File{"shipped\n"}}}});
  shell(outer / "shop",
        "mkdir rook; echo edited > rook/model; echo less > rook/manifest; "
        "echo 2 > app; git add -A; git commit -qm 2");

  CHECK(fetch(url + "/", outer / "home") == clone);
  CHECK(shell(clone, "cat app rook/model rook/manifest rook/finding") == "2\nedited\nmore\nx\n");
  CHECK(shell(clone, "git rev-parse rook/fix-x") == shipment.commit + '\n');
  CHECK(shell(clone, "git log -1 --format=%s --branches='earlier-*'") == "mine\n");
  CHECK_THROWS_WITH(fetch(url + "-missing", outer / "home"), Catch::Contains("cannot fetch"));
}

}  // namespace
}  // namespace rook::ship
