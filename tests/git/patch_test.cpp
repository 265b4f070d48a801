#include "rook/git/patch.h"

#include <catch2/catch.hpp>
#include <map>

#include "common/shell.h"
#include "common/temp_dir.h"
#include "rook/git/checkout.h"
#include "rook/support/files.h"

namespace rook::git {
namespace {

using Catch::Contains;
using test::shell;
using Files = std::map<std::string, std::string>;

FileSource source_of(Files files) {
  return [files = std::move(files)](const std::filesystem::path& path) -> std::optional<File> {
    const auto found = files.find(path);
    return found != files.end() ? std::optional(File{found->second}) : std::nullopt;
  };
}

Files applied(const std::string& patch, const Files& files, const std::string& prefix = "") {
  Files changed;
  for (const auto& [path, file] : apply_patch(patch, source_of(files), prefix))
    changed[path] = file ? file->content : "(deleted)";
  return changed;
}

std::string change_of(const std::string& old_name, const std::string& new_name) {
  return "--- " + old_name + "\n+++ " + new_name + "\n@@ -1 +1 @@\n-old\n+new\n";
}

constexpr const char* first_commit = R"(
  git init -q; mkdir src; seq 40 > src/app.py; seq 100 140 > moved; echo x > gone; echo x > tool
  printf 'a\r\nb\r\n' > dos; printf 'a\nb' > unended; echo x > 'with space'; echo x > 'é"'
  printf '\0\1\2' > binary; ln -s gone link; echo x > becomes_link; : > empty
  git add -A; git commit -qm first
)";

constexpr const char* every_kind_of_change = R"(
  sed -i 's/^3$/three/; s/^38$/-- x/' src/app.py; mv moved src/arrived; echo 141 >> src/arrived
  rm gone empty; chmod +x tool; printf 'a\r\nc\r\n' > dos; printf 'a\nc' > unended
  echo y > 'with space'; echo y > 'é"'; ln -sf tool link; rm becomes_link; ln -s dos becomes_link
  echo new > src/new.py; : > src/__init__.py
)";

TEST_CASE("a patch from git gives the tree that git has") {
  const std::string make_patch =
      GENERATE("git diff --binary HEAD~", "git diff --binary --no-prefix HEAD~",
               "git diff --binary -U0 HEAD~", "git format-patch --stdout HEAD~");
  const test::TempDir folder;
  shell(folder.path(), first_commit);
  const auto checkout = Checkout::open(folder.path());
  shell(folder.path(), std::string(every_kind_of_change) +
                           "printf '\\0\\3' > binary; git add -A; git commit -qm second");
  const FileSource before = [&](const auto& path) { return checkout->read_at_head(path); };

  const Changes changes = apply_patch(shell(folder.path(), make_patch), before);

  CHECK(checkout->write_tree(changes) + '\n' == shell(folder.path(), "git rev-parse HEAD^{tree}"));
  CHECK(apply_patch(write_patch(changes, before), before) == changes);
}

TEST_CASE("git and patch take what rook writes") {
  const std::string apply = GENERATE("git apply ../out.patch", "patch -p1 < ../out.patch");
  const test::TempDir outer;
  const auto folder = outer / "repo";
  shell(outer.path(), std::string("mkdir repo; cd repo;") + first_commit);
  const auto checkout = Checkout::open(folder);
  const FileSource before = [&](const auto& path) { return checkout->read_at_head(path); };
  const std::string patch =
      shell(folder, std::string(every_kind_of_change) + "git add -A; git diff --cached");
  const std::string tree = shell(folder, "git write-tree; git reset -q --hard");

  write_file(outer / "out.patch", write_patch(apply_patch(patch, before), before));

  shell(folder, apply);
  CHECK(shell(folder, "git add -A; git write-tree") == tree);
}

TEST_CASE("diff -u may compare any two paths") {
  const auto [old_name, new_name] = GENERATE(table<std::string, std::string>({
      {"a/src/app.py", "b/src/app.py"},
      {"src/app.py", "src/app.py"},
      {"./src/app.py", "../fixed/src/app.py"},
      {"src/app.py.orig\t2024-01-01 10:00:00", "src/app.py\t2024-01-02 10:00:00"},
      {"src/app.py", "/tmp/app.py"},
      {"/one/shop/src/app.py", "/two/shop/src/app.py"},
  }));
  CHECK(applied(change_of(old_name, new_name), {{"src/app.py", "old\n"}, {"app.py", "old\n"}}) ==
        Files{{"src/app.py", "new\n"}});
}

TEST_CASE("diff -ruN creates and deletes files") {
  const test::TempDir folder;
  const std::string patch = shell(folder.path(), R"(
    mkdir -p one/shop two/shop; echo old > one/shop/app; echo new > two/shop/app
    echo x > one/shop/gone; echo y > two/shop/added; TZ=UTC+5 diff -ruN one/shop two/shop || true)");
  CHECK(applied(patch, {{"app", "old\n"}, {"gone", "x\n"}}) ==
        Files{{"added", "y\n"}, {"app", "new\n"}, {"gone", "(deleted)"}});
}

TEST_CASE("paths count from the project or from the repository") {
  const Files files{{"app", "old\n"}};
  CHECK(applied(change_of("a/app", "b/app"), files, "shop") == Files{{"app", "new\n"}});
  const std::string from_top = change_of("a/shop/app", "b/shop/app");
  CHECK(applied(from_top, files, "shop") == Files{{"app", "new\n"}});
  CHECK_THROWS_WITH(applied(from_top + change_of("a/app", "b/app"), files, "shop"),
                    Contains("'app', which is outside the project"));
}

TEST_CASE("a hunk finds its lines, and keeps the file's line ends") {
  const std::string patch = "--- f\n+++ f\n@@ -1,3 +1,3 @@\n a\n\n-b\n+c\n";
  CHECK(applied(patch, {{"f", "x\ny\na\n\nb\n"}}) == Files{{"f", "x\ny\na\n\nc\n"}});
  CHECK(applied(patch, {{"f", "a\r\n\r\nb\r\n"}}) == Files{{"f", "a\r\n\r\nc\r\n"}});
  CHECK(applied("--- f\r\n+++ f\r\n@@ -1 +1 @@\r\n-b\r\n+c\r\n", {{"f", "b\n"}}) ==
        Files{{"f", "c\n"}});
  CHECK(applied("--- f\n+++ f\n@@ -1 +1,2 @@\n a\n+b", {{"f", "a"}}) == Files{{"f", "a\nb\n"}});
}

TEST_CASE("a series changes a file twice, and an empty patch nothing") {
  const std::string second = "-- \n2.39\n\nFrom 1\n---\n--- f\n+++ f\n@@ -1 +1 @@\n-new\n+newer\n";
  CHECK(applied(change_of("f", "f") + second, {{"f", "old\n"}}) == Files{{"f", "newer\n"}});
  CHECK(applied("\n", {}).empty());
}

TEST_CASE("a patch that cannot be applied says where and why") {
  const std::string creation = "\n@@ -0,0 +1 @@\n+x\n";
  const auto [patch, message] = GENERATE_COPY(table<std::string, std::string>({
      {change_of("f", "f") + "@@ -2 +2 @@\n-other\n+x\n", "hunk 2 of f does not apply (line 6"},
      {change_of("a/missing", "b/missing"), "changes missing, which does not exist"},
      {change_of("f", "f") + "+more\n", "hunk 1 of f does not have the lines"},
      {"--- f\n+++ f\n@@ -1,3 +1,3 @@\n-old\n", "hunk 1 of f does not have the lines"},
      {"--- f\n+++ f\n@@\n-old\n+new\n", "line 3 of the patch: hunk 1 of f does not start like"},
      {"--- /dev/null\n+++ b/f" + creation, "creates f, which already exists"},
      {"--- /dev/null\n+++ b/../out" + creation, "outside the project"},
      {"--- /dev/null\n+++ /srv/out" + creation, "outside the project"},
      {"--- /dev/null\n+++ b/.GIT/config" + creation, "git's own"},
      {"--- /dev/null\n+++ b/f/inner" + creation, "f is a file or a link"},
      {"--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-old\n", "holds more than the patch shows"},
      {"diff --git a/f b/f\nindex 1..2\nBinary files a/f and b/f differ\n", "binary file"},
      {"diff --git a/f b/f\nindex 1..2 160000\n", "submodule"},
      {"Please fix the refund.\n", "no unified diff"},
  }));
  CHECK_THROWS_WITH(applied(patch, {{"f", "old\nlast\n"}}), Contains(message));
}

}  // namespace
}  // namespace rook::git
