// What bubblewrap shows of the user's own programs and settings.

#include "sandbox/credentials.h"
#include "sandboxed_user.h"

using namespace rook;
using namespace rook::app;
using Catch::Contains;
using test::SandboxedUser;
namespace fs = std::filesystem;

namespace {

// Prints a file that lies relative to the program itself, past any link to the program.
std::string printing(const std::string& relative) {
  return "cat \"$(dirname \"$(readlink -f \"$0\")\")/" + relative + "\"";
}

}  // namespace

TEST_CASE_METHOD(SandboxedUser, "toolchains under home work, without what lies beside them") {
  add_program(home / ".pyenv/shims/snake",
              R"(touch "$PYENV_ROOT/shims/new" && cat "$PYENV_ROOT/versions/3/name")");
  write_file(home / ".pyenv/versions/3/name", "pyenv ");
  add_program(home / ".cargo/bin/crab", R"(cat "$RUSTUP_HOME/name")");
  write_file(home / ".rustup/name", "rustup ");
  add_program(home / "jdks/17/bin/bean", printing("../conf/name"));
  write_file(home / "jdks/17/lib/jvm.cfg", "");
  write_file(home / "jdks/17/conf/name", "jdk ");
  fs::create_directory_symlink("17", home / "jdks/current");
  add_program(home / ".local/share/tools/lint/bin/lint", printing("../lib/name"));
  write_file(home / ".local/share/tools/lint/lib/name", "linked ");
  fs::create_directory(home / ".local/bin");
  fs::create_symlink("../share/tools/lint/bin/lint", home / ".local/bin/lint");
  fs::create_directory_symlink(home, home / ".local/bin/everything");
  add_program(home / "project/bin/script", "echo project");
  for (const auto* folder :
       {".pyenv/shims", ".cargo/bin", "jdks/current/bin", ".local/bin", "project/bin", "."}) {
    add_to_path(home / folder);
  }
  for (const auto* file : {".cargo/credentials.toml", ".local/share/keyrings/login", ".netrc",
                           "project/.env", "jdks/17/.env", ".ssh/id"}) {
    write_file(home / file, "password=hunter22");
  }
  write_file(home / "jdks/17/etc/npmrc", "_auth=hunter22");
  use("bwrap");
  recipe.env["REAL_HOME"] = home;

  CHECK(output_of("snake; crab; bean; lint; script") == "pyenv rustup jdk linked project\n");
  CHECK(output_of(R"(grep -r hunter22 "$REAL_HOME" ~; echo searched)") == "searched\n");
  CHECK_THAT(output_of(R"(touch "$REAL_HOME/.cargo/bin/crab")"), Contains("Read-only"));
  CHECK_FALSE(fs::exists(home / ".pyenv/shims/new"));
}

TEST_CASE_METHOD(SandboxedUser, "a toolchain that holds rook's home does not show it") {
  write_file(home / "conda/conda-meta/history", "");
  add_program(home / "conda/bin/tool", "echo works");
  add_to_path(home / "conda/bin");
  rook_home = home / "conda/rook";
  write_file(rook_home / "credentials", "hunter22");
  use("bwrap");
  CHECK(output_of("tool; ls ../..") == "works\nworkspaces\n");
}

TEST_CASE_METHOD(SandboxedUser, "a virtualenv in the repo works on the workspace's files") {
  repo = home.parent_path() / "repo";
  write_file(repo / "src/shop.py", "name = 'checkout'");
  const auto made = run_command({R"(python3 -m venv --without-pip .venv
      echo "$PWD/src" >"$(echo .venv/lib/*/site-packages)/editable.pth"
      printf '#!%s\nimport shop; print(shop.name)' "$PWD/.venv/bin/python" >.venv/bin/serve
      chmod +x .venv/bin/serve)",
                                 repo, current_environment()},
                                std::chrono::minutes(1));
  REQUIRE(made.exit_code == 0);
  if (GENERATE(false, true)) rook_home = repo / "cache/rook";
  use("bwrap");
  workspace().write("src/shop.py", "name = 'workspace'");
  CHECK(output_of(".venv/bin/serve; . .venv/bin/activate; serve") == "workspace\nworkspace\n");
  CHECK_FALSE(fs::exists(repo / "src/__pycache__"));
}

TEST_CASE_METHOD(SandboxedUser, "a link in the repo shows nothing of the user's") {
  add_program(home / "private/bin/backup", "hunter22");
  write_file(repo / ".venv/pyvenv.cfg", "");
  fs::create_directory(repo / ".venv/bin");
  fs::create_symlink(home / "private/bin/backup", repo / ".venv/bin/python");
  fs::create_symlink(home / "private/bin/backup", repo / ".venv/bin/other");
  add_to_path(repo / ".venv/bin");
  use("bwrap");
  CHECK_THAT(output_of("cat .venv/bin/*"), Contains("No such file") && !Contains("hunter22"));
}

TEST_CASE_METHOD(SandboxedUser, "a repo's virtualenv shows its base, and no other virtualenv") {
  add_program(home / "base/bin/python3.12", printing("../lib/name"));
  write_file(home / "base/lib/name", "base");
  write_file(home / "other/pyvenv.cfg", "");
  write_file(home / "other/lib/private.py", "hunter22");
  fs::create_directory(home / "other/bin");
  fs::create_symlink(home / "base/bin/python3.12", home / "other/bin/python3");
  fs::create_symlink("python3", home / "other/bin/python");
  fs::create_directory_symlink(home / "other", repo / "linked");
  write_file(repo / ".venv/pyvenv.cfg", "");
  fs::create_directory(repo / ".venv/bin");
  fs::create_symlink(home / "other/bin/python", repo / ".venv/bin/python");
  const bool is_other_active = GENERATE(false, true);
  if (is_other_active) add_to_path(home / "other/bin");
  use("bwrap");

  CHECK(output_of(".venv/bin/python") == "base");
  CHECK(output_of("cat linked/lib/* 2>/dev/null") == (is_other_active ? "hunter22" : ""));
}

TEST_CASE_METHOD(SandboxedUser, "bubblewrap gives no privilege, even to root") {
  set("JAVA_TOOL_OPTIONS", "-Xmx1g -Dhttp.proxyPassword=hunter22 -Dhttp.proxyHost=proxy.test");
  use("bwrap");
  CHECK_THAT(output_of("grep CapEff /proc/self/status"), Contains("0000000000000000"));
  CHECK(output_of("cat /etc/shadow 2>/dev/null").empty());
  CHECK(output_of("echo $JAVA_TOOL_OPTIONS") == "-Xmx1g -Dhttp.proxyHost=proxy.test\n");
}

TEST_CASE("settings keep their mirrors and lose all else") {
  CHECK(mirror_settings_of("[global]\r\n"
                           "# old: hunter22\n"
                           "index-url = https://me:hunter@22@a.test/simple?key=hunter22\n"
                           "extra-index-url =\n"
                           "  https://me:hunter22@b.test/?key=hunter22\n"
                           "client-cert =\n"
                           "  /keys/hunter22\n"
                           "@shop:registry=https://c.test/@shop/\n"
                           "//c.test/:_authToken=hunter22==\n"
                           "GOMODCACHE=/cache\n"
                           "[tools]\n"
                           "node = '20'\n"
                           "[env]\n"
                           "MINE = 'hunter22'\n") ==
        "[global]\n"
        "index-url = https://a.test/simple\n"
        "extra-index-url =\n"
        "  https://b.test/\n"
        "@shop:registry=https://c.test/@shop/\n"
        "[tools]\n"
        "node = '20'\n"
        "[env]\n");
  CHECK(maven_mirror_settings_of("<settings><!-- hunter22 --><properties/>"
                                 "<servers><server>hunter22</server></servers>"
                                 "<proxy><host>p.test</host><password>hunter22</password></proxy>"
                                 "<url>https://me:hunter22@m.test</url></settings>") ==
        "<settings><proxy><host>p.test</host></proxy><url>https://m.test</url></settings>");
}
