#include "rook/app/launcher.h"

#include <sys/wait.h>
#include <unistd.h>
#include <catch2/catch.hpp>

#include <set>
#include <thread>

#include "common/temp_dir.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "sandboxed_user.h"
#include "support/eventually.h"

using namespace rook;
using namespace rook::app;
using namespace std::chrono_literals;
using Catch::Contains;
using test::get;
namespace fs = std::filesystem;

namespace {

struct Fixture {
  test::TempDir home;
  Workspace workspace{ROOK_SOURCE_DIR "/tests/app", home.path()};
  Secrets secrets;
  Recipe recipe{.start = "python3 app.py", .ready_path = "/"};

  // The message and hint with which setting up or starting fails.
  std::string failure() {
    try {
      Launcher launcher(workspace, recipe, secrets);
      launcher.set_up();
      launcher.start();
    } catch (const Error& error) {
      return error.what() + ("\n" + error.hint());
    }
    return "no failure";
  }
};

std::vector<std::string> identity(Instance& instance) {
  std::vector<std::string> values;
  for (const auto* name : {"PORT", "PORT2", "PORT3", "PORT4", "ROOK_INSTANCE", "ROOK_DATA_DIR"}) {
    values.push_back(get(instance, name));
  }
  return values;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "instances share no port, name or data folder") {
  ::setenv("ROOK_ENV_PASSWORD", "hidden", 1);
  recipe.env = {{"MODE", "it's $plain"}};
  Launcher launcher(workspace, recipe, secrets);
  const auto first = launcher.start();
  const auto second = launcher.start();
  std::set<std::string> distinct;
  for (auto* instance : {first.get(), second.get()}) {
    const auto values = identity(*instance);
    distinct.insert(values.begin(), values.end());
  }
  CHECK(distinct.size() == 12);
  CHECK(get(*first, "MODE") == "it's $plain");
  CHECK(get(*first, "ROOK_ENV_PASSWORD").empty());
}

TEST_CASE_METHOD(Fixture, "a restart keeps the identity, and the data unless told otherwise") {
  recipe.stop = "echo $PORT >>stopped";
  Launcher launcher(workspace, recipe, secrets);
  auto instance = launcher.start();
  const auto before = identity(*instance);
  const fs::path data = before.back();
  write_file(data / "row", "");

  instance->restart(false);
  CHECK(identity(*instance) == before);
  CHECK(fs::exists(data / "row"));
  CHECK_FALSE(fs::exists(workspace.root() / "stopped"));

  instance->restart(true);
  CHECK(identity(*instance) == before);
  CHECK(fs::is_empty(data));

  const auto endpoint = instance->endpoint();
  instance.reset();
  CHECK(http::refuses_connections(endpoint));
  CHECK(read_file(workspace.root() / "stopped") == before[0] + "\n" + before[0] + "\n");
}

TEST_CASE_METHOD(Fixture, "a crash is seen, with the app's last words and no secret") {
  secrets.add("hunter22");
  recipe.start += " hunter22";
  Launcher launcher(workspace, recipe, secrets);
  auto instance = launcher.start();
  CHECK(instance->probe(30s) == Health::up);
  get(*instance, "crash");
  CHECK(instance->probe(30s) == Health::dead);
  CHECK(test::eventually([&] { return instance->has_exited(); }));
  CHECK_THAT(instance->log_tail(), Contains("last words\n[the app exited with code 9]"));

  instance->restart(false);
  CHECK(instance->probe(30s) == Health::up);
  instance.reset();
  CHECK_THAT(read_file(workspace.run_folder() / "app-1.log"),
             Contains("starting with [secret]") && Contains("last words") && !Contains("hunter22"));
}

TEST_CASE_METHOD(Fixture, "an app that stops answering is hung") {
  Launcher launcher(workspace, recipe, secrets);
  const auto instance = launcher.start();
  get(*instance, "hang", 50ms);
  CHECK(instance->probe(100ms) == Health::hung);
}

TEST_CASE_METHOD(Fixture, "an app may go on in the background") {
  recipe.start += " &";
  Launcher launcher(workspace, recipe, secrets);
  const auto instance = launcher.start();
  CHECK_FALSE(instance->has_exited());
  get(*instance, "crash");
  CHECK(test::eventually([&] { return instance->has_exited(); }));
}

TEST_CASE_METHOD(Fixture, "an app may be run by a daemon, but is then not killed") {
  recipe.start = "echo $PORT >tmp; mv tmp port";
  recipe.stop = "true";
  const Process daemon({"until [ -e port ]; do sleep 0.01; done; PORT=$(cat port) python3 app.py",
                        workspace.root(), current_environment()});
  Launcher launcher(workspace, recipe, secrets);
  const auto instance = launcher.start();
  CHECK_FALSE(instance->has_exited());
  CHECK_THROWS_WITH(instance->restart(false), Contains("still listens"));
}

TEST_CASE_METHOD(Fixture, "a failed start says why") {
  secrets.add("hunter22");
  SECTION("it exits") {
    recipe.start = R"(seq 100; printf '\033[31mbad\033[0m hunter22\a'; exit 3)";
    CHECK_THAT(failure(), Contains("exited with code 3") && Contains("ends:\n77\n") &&
                              Contains("100\nbad [secret]\\x07\n") && Contains("app-1.log"));
  }
  SECTION("it succeeds without serving") {
    recipe.start = "true";
    CHECK_THAT(failure(), Contains("exited with code 0") && Contains("127.0.0.1:$PORT"));
  }
  SECTION("it never listens") {
    recipe.start = "sleep 600";
    recipe.start_timeout = 0s;
    CHECK_THAT(failure(), Contains("not ready after 0 s") && Contains("127.0.0.1:$PORT"));
  }
  SECTION("its set-up fails") {
    recipe.setup = "echo no hunter22; exit 4";
    CHECK_THAT(failure(), Contains("app.setup exited with code 4") && Contains("setup.log"));
    CHECK(read_file(workspace.run_folder() / "setup.log") == "no [secret]\n");
  }
}

TEST_CASE_METHOD(Fixture, "an app that answers 503 is not ready, and the wait can be cancelled") {
  recipe.start += " 2>requests";
  recipe.ready_path = "/unavailable";
  Launcher launcher(workspace, recipe, secrets);
  const auto requests = workspace.root() / "requests";
  std::stop_source cancel;
  const std::jthread canceller([&] {
    test::eventually([&] { return fs::exists(requests) && !fs::is_empty(requests); });
    cancel.request_stop();
  });
  CHECK(launcher.start(cancel.get_token()) == nullptr);
  CHECK_THAT(read_file(requests), Contains("503"));
}

TEST_CASE_METHOD(Fixture, "the stop command runs after Ctrl-C") {
  recipe.stop = "sleep 0.1; touch stopped";
  // An interrupt lasts for the rest of a process's life, so it gets one of its own.
  const pid_t child = ::fork();
  if (child == 0) {
    catch_interrupts();
    recipe.start = "kill -INT " + std::to_string(::getpid()) + "; sleep 600";
    try {
      failure();
    } catch (const Interrupted&) {
      ::_exit(0);
    }
    ::_exit(1);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(fs::exists(workspace.root() / "stopped"));
}

TEST_CASE_METHOD(Fixture, "an attached app is watched from outside") {
  Launcher launcher(workspace, recipe, secrets);
  auto owner = launcher.start();
  const auto attached = attach(owner->endpoint(), "/unavailable");
  CHECK_FALSE(attached->can_restart());
  CHECK(attached->probe(30s) == Health::up);
  owner.reset();
  CHECK(attached->probe(30s) == Health::dead);
  CHECK_THROWS_WITH(attach(attached->endpoint(), "/"), Contains("nothing is listening"));
}
