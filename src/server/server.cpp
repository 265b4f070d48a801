#include "rook/server/server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>

#include "api/routes.h"
#include "rook/app/sandbox.h"

namespace rook::server {
namespace {

namespace fs = std::filesystem;

// A second server would take the first one's runs for interrupted.
Descriptor claim(const fs::path& home) {
  std::error_code error;
  fs::create_directories(home, error);
  Descriptor lock(::open((home / "server.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) {
    throw Error(fmt::format("cannot write in {}: {}", home.string(), std::strerror(errno)),
                "Set ROOK_HOME to a folder that you can write to.");
  }
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    throw Error(fmt::format("another `rook serve` is using {}", home.string()),
                "Stop it, or give this one its own ROOK_HOME.");
  }
  return lock;
}

std::optional<std::string> sandbox_warning(const std::optional<std::string>& requested) {
  if (requested == "none") return "there is no sandbox: a served repo can do all that you can";
  // Whether a container can be had depends on each repo's image.
  if (requested == "docker") return std::nullopt;
  const app::Sandbox sandbox = app::choose_sandbox(requested, "");
  if (sandbox.kind != app::Sandbox::Kind::none) return std::nullopt;
  return sandbox.passed_over.back() +
         ", so only a repo with `app.image` can run, in a container, unless you pass --sandbox "
         "none";
}

}  // namespace

struct Server::State {
  explicit State(Settings chosen) : settings(std::move(chosen)) {}
  // The runs end first, so that their watchers hear of it.
  ~State() {
    queue.close();
    const auto deadline = Clock::now() + std::chrono::seconds(1);
    while (services.open_streams > 0 && Clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    listener.reset();
  }

  Settings settings;
  Roots roots{settings.roots, settings.home};
  std::optional<std::string> about_sandbox = sandbox_warning(settings.policy.sandbox);
  std::optional<http::Listener> listener{std::in_place, settings.address, settings.port};
  Descriptor lock = claim(settings.home);
  Database database{settings.home / "server.db"};
  Sessions sessions{database};
  RunStore store{database};
  Journal journal{database};
  Gate gate{settings, listener->port(), sessions};
  RunQueue queue{store, journal, settings.max_runs, settings.max_queued};
  Services services{settings, roots, gate, sessions, store, journal, queue};
};

Server::Server(Settings settings) {
  check_access_settings(settings);
  state_ = std::make_unique<State>(std::move(settings));
  state_->listener->start(make_site(state_->services));
}

Server::~Server() = default;

std::string Server::link() const {
  return state_->gate.link();
}

std::vector<std::string> Server::warnings() const {
  std::vector<std::string> warnings;
  if (state_->about_sandbox) warnings.push_back(*state_->about_sandbox);
  if (!state_->gate.origin().is_private()) {
    warnings.emplace_back(
        "sessions cross the network unencrypted; put a proxy with TLS in front, and give its "
        "https:// address as --url");
  }
  return warnings;
}

}  // namespace rook::server
