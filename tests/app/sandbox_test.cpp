// What holds in every sandbox, and how one is chosen.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "sandboxed_user.h"

using namespace rook;
using namespace rook::app;
using namespace std::chrono_literals;
using Catch::Contains;
using test::get;
using test::SandboxedUser;
namespace fs = std::filesystem;

namespace {

std::string each_sandbox() {
  return GENERATE("bwrap", "docker");
}

std::string reasons(const Sandbox& sandbox) {
  return Catch::Detail::stringify(sandbox.passed_over);
}

}  // namespace

TEST_CASE_METHOD(SandboxedUser, "instances in a sandbox are apart, and restart", "[sandbox]") {
  use(each_sandbox());
  recipe.env = {{"MODE", "it's $plain\n"}};
  recipe.start = "echo life >>\"$ROOK_DATA_DIR/lives\"; python3 app.py";
  const auto first = launcher().start();
  const auto second = launcher().start();
  CHECK(get(*first, "MODE") == "it's $plain\n");
  std::set<std::string> distinct;
  for (const auto* name : {"PORT", "PORT2", "PORT3", "PORT4", "ROOK_DATA_DIR", "PID"}) {
    distinct.insert({get(*first, name), get(*second, name)});
  }
  CHECK(distinct.size() == 12);

  const fs::path data = get(*first, "ROOK_DATA_DIR");
  first->restart(false);
  CHECK(read_file(data / "lives") == "life\nlife\n");
  CHECK_FALSE(distinct.contains(get(*first, "PID")));
  CHECK_FALSE(fs::exists(workspace().root() / "goodbye"));
  first->restart(true);
  CHECK(read_file(data / "lives") == "life\n");
  CHECK(second->probe(30s) == Health::up);
}

TEST_CASE_METHOD(SandboxedUser, "a crash in a sandbox is seen", "[sandbox]") {
  use(each_sandbox());
  const bool is_in_background = GENERATE(false, true);
  if (is_in_background) recipe.start += " &";
  const auto instance = launcher().start();
  CHECK_FALSE(instance->has_exited());
  get(*instance, "crash");
  CHECK(instance->probe(30s) == Health::dead);
  CHECK(test::eventually([&] { return instance->has_exited(); }));
  CHECK_THAT(instance->log_tail(), Contains("last words\n[the app exited with code ") &&
                                       Contains(is_in_background ? "code 0]" : "code 9]"));
}

TEST_CASE_METHOD(SandboxedUser, "an app in a sandbox is asked to end", "[sandbox]") {
  use(each_sandbox());
  recipe.start = GENERATE("python3 app.py; true", "setsid python3 app.py &");
  const auto endpoint = launcher().start()->endpoint();
  CHECK(fs::exists(workspace().root() / "goodbye"));
  CHECK(http::refuses_connections(endpoint));
}

TEST_CASE_METHOD(SandboxedUser, "stop reaches the app's processes, and runs once", "[sandbox]") {
  use(each_sandbox());
  recipe.start = "echo $$ >pid; exec python3 app.py";
  recipe.stop = "kill $(cat pid) && sleep 0.2 && echo killed >>stopped || echo gone >>stopped";
  launcher().start();
  CHECK(read_file(workspace().root() / "stopped") == "killed\n");

  auto crashed = launcher().start();
  get(*crashed, "crash");
  CHECK(test::eventually([&] { return crashed->has_exited(); }));
  crashed.reset();
  CHECK(read_file(workspace().root() / "stopped") == "killed\ngone\n");
}

TEST_CASE_METHOD(SandboxedUser, "a sandbox ends when rook is killed", "[sandbox]") {
  use(each_sandbox());
  recipe.start = "trap '' TERM; setsid python3 app.py &";
  launcher();
  const pid_t rook = ::fork();
  if (rook == 0) {
    try {
      const auto instance = launcher().start();
      write_file(home / "port", std::to_string(instance->endpoint().port));
      ::raise(SIGKILL);
    } catch (const Error&) {
      ::_exit(1);
    }
  }
  ::waitpid(rook, nullptr, 0);
  const auto port = static_cast<std::uint16_t>(std::stoi(read_file(home / "port")));
  CHECK(test::eventually([&] { return http::refuses_connections({.port = port}); }));
}

TEST_CASE_METHOD(SandboxedUser, "what set-up installs lasts for the run", "[sandbox]") {
  use(each_sandbox());
  recipe.setup = R"(mkdir -p ~/.local/bin && echo 'cat /tmp/built' >~/.local/bin/tool &&
                    chmod +x ~/.local/bin/tool && echo installed >/tmp/built)";
  launcher().set_up();
  CHECK(output_of("tool") == "installed\n");
  CHECK(Launcher(workspace(), recipe, Secrets()).run("tool", {}, 5min).output == "installed\n");
  CHECK(output_of("grep -c \":$HOME:\" /etc/passwd") == "1\n");
  CHECK(launcher().run("exit $CODE", {{"CODE", "7"}}, 5min).exit_code == 7);
  CHECK_FALSE(fs::exists(home / ".local"));
}

TEST_CASE_METHOD(SandboxedUser, "a sandbox has none of the user's files", "[sandbox]") {
  use(each_sandbox());
  const Workspace other(repo, rook_home);
  for (const auto& file : {home / ".ssh/id", home / "notes", rook_home / "config.yaml",
                           other.root() / "notes", workspace().run_folder() / "app-9.log"}) {
    write_file(file, "private");
    CHECK_THAT(output_of("cat " + shell_quote(file.string())), Contains("No such file"));
  }
  CHECK_THAT(output_of("touch /usr/planted"), Contains("Read-only"));
  output_of("touch made " + shell_quote((repo / "planted").string()));
  CHECK(fs::exists(workspace().root() / "made"));
  CHECK_FALSE(fs::exists(repo / "planted"));
}

TEST_CASE_METHOD(SandboxedUser, "a sandbox has mirrors, but no credentials", "[sandbox]") {
  use(each_sandbox());
  for (const auto* name : {"BOB_API_KEY", "GITHUB_TOKEN", "ROOK_ENV_ADMIN", "DATABASE_URL",
                           "npm_config__authToken", "UV_PUBLISH_PASSWORD"}) {
    set(name, "hunter22");
  }
  set("PIP_INDEX_URL", "https://me:hunter22@mirror.test/simple");
  set("https_proxy", "me:hunter22@proxy.test:3128");
  set("SSL_CERT_FILE", home / "ca.pem");
  write_file(home / "ca.pem", "our authority");
  write_file(home / ".npmrc", "registry=https://npm.test/\n//npm.test/:_authToken=hunter22\n");
  CHECK_THAT(output_of(R"(env; cat /proc/*/environ /proc/*/cmdline ~/.npmrc "$SSL_CERT_FILE")"),
             !Contains("hunter22") && Contains("PIP_INDEX_URL=https://mirror.test/simple\n") &&
                 Contains("https_proxy=proxy.test:3128\n") && Contains("our authority") &&
                 Contains("registry=https://npm.test/"));
}

TEST_CASE_METHOD(SandboxedUser, "the model's variables act only inside", "[sandbox]") {
  use(each_sandbox());
  // The loader would write this file for any program that ran outside.
  recipe.env = {{"LD_DEBUG", "files"}, {"LD_DEBUG_OUTPUT", home / "loaded"}};
  recipe.env["DOCKER_HOST"] = "unix://" + (home / "nowhere").string();
  recipe.env["not a name; true"] = "odd";
  CHECK_THAT(output_of("echo \"is $LD_DEBUG\""), Contains("is files"));
  for (const auto& entry : fs::directory_iterator(home)) {
    CHECK(entry.path().stem() != "loaded");
  }
}

TEST_CASE_METHOD(SandboxedUser, "the app's links lead rook nowhere", "[sandbox]") {
  use(each_sandbox());
  const auto outside = home / "outside";
  write_file(outside / "kept", "as it was");
  recipe.env["OUTSIDE"] = outside;
  recipe.setup = R"(ln -s "$OUTSIDE" rook; ln -s "$OUTSIDE/kept" file
                    mv .rook-run moved; rm -rf .rook-run; ln -sn "$OUTSIDE" .rook-run/data-1
                    for each in /tmp/*; do mv "$each" "$each.moved"; done; echo done)";
  recipe.start = R"(ln -s "$OUTSIDE" "$ROOK_DATA_DIR/link"; python3 app.py)";
  launcher().set_up();
  launcher().start()->restart(true);
  workspace().write("rook/regressions/test.py", "new");
  workspace().write("file", "new");

  CHECK(output_of("cat rook/regressions/test.py file; ls /tmp | grep moved") == "newnew");
  CHECK(std::distance(fs::directory_iterator(outside), {}) == 1);
  CHECK(read_file(outside / "kept") == "as it was");
  CHECK_THAT(read_file(workspace().run_folder() / "setup.log"), Contains("done"));
  CHECK_THROWS_WITH(workspace().write("../file", ""), Contains("outside the workspace"));
}

TEST_CASE_METHOD(SandboxedUser, "with no sandbox, credentials are still kept back") {
  use("none");
  for (const auto* name : {"BOB_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GH_TOKEN", "PGPASSWORD",
                           "AWS_SECRET_ACCESS_KEY", "SSH_AUTH_SOCK", "ROOK_ENV_ADMIN"}) {
    set(name, "hunter22");
  }
  set("TOKENIZERS_MODE", "kept");
  recipe.env["SECRET_KEY"] = "given";
  CHECK_THAT(output_of("env"), !Contains("hunter22") && Contains("TOKENIZERS_MODE=kept") &&
                                   Contains("SECRET_KEY=given"));
}

TEST_CASE_METHOD(SandboxedUser, "the best sandbox that works is chosen") {
  SECTION("no engine answers") {
    const auto chosen = choose_sandbox({}, "host");
    CHECK(chosen.kind == Sandbox::Kind::bwrap);
    CHECK_THAT(reasons(chosen), Contains("docker has no engine") && Contains("podman has no"));
    CHECK_THROWS_WITH(choose_sandbox("docker", "host"), Contains("has no engine"));
  }
  SECTION("an engine answers") {
    start_stand_in_engine();
    CHECK(choose_sandbox({}, "host").kind == Sandbox::Kind::docker);
    CHECK(choose_sandbox("bwrap", "host").kind == Sandbox::Kind::bwrap);
    CHECK_THAT(reasons(choose_sandbox({}, "")), Contains("needs app.image"));
    CHECK_THAT(reasons(choose_sandbox({}, "missing")), Contains("pull access denied"));
    CHECK_THAT(reasons(choose_sandbox({}, "--privileged")), Contains("no image's name"));
    set("STAND_IN_IS_ROOTLESS", "1");
    CHECK_THAT(reasons(choose_sandbox({}, "host")), Contains("cannot share rook's network"));
  }
  SECTION("bubblewrap cannot make namespaces") {
    add_program(home / "bin/bwrap", "echo 'bwrap: No permissions to create a namespace'; exit 1");
    const auto chosen = choose_sandbox({}, "");
    CHECK(chosen.kind == Sandbox::Kind::none);
    CHECK_THAT(reasons(chosen), Contains("No permissions to create a namespace"));
    CHECK_THROWS_WITH(choose_sandbox("bwrap", ""), Contains("No permissions"));
  }
  SECTION("nothing is installed") {
    set("PATH", repo);
    CHECK_THAT(reasons(choose_sandbox({}, "host")),
               Contains("neither docker nor podman") && Contains("(bwrap) is not installed"));
    CHECK(choose_sandbox("none", "host").passed_over.empty());
    CHECK_THROWS_WITH(choose_sandbox("jail", ""), Contains("no sandbox named 'jail'"));
  }
}
