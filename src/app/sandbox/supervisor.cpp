#include "supervisor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <cstring>

#include "folders.h"
#include "private_files.h"
#include "rook/support/error.h"

namespace rook::app {
namespace {

constexpr std::string_view supervisor_script =
#include "embedded/supervisor.sh.inc"
    ;

// Differs between sandboxes that start near each other, by more than the few shells above an app.
unsigned next_skipped_ids() {
  constexpr unsigned step = 4;
  constexpr unsigned cycle = 32;
  static std::atomic<unsigned> started = 0;
  return started++ % cycle * step;
}

}  // namespace

Supervisor::Supervisor(std::filesystem::path folder) : folder_(std::move(folder)) {
  remove_tree(folder_);
  const auto replies = folder_ / "replies";
  if (::mkdir(folder_.c_str(), 0700) != 0 || ::mkfifo(replies.c_str(), 0600) != 0 ||
      ::mkfifo((folder_ / "requests").c_str(), 0600) != 0) {
    throw Error(fmt::format("cannot make a pipe in {}: {}", folder_.string(), std::strerror(errno)),
                "Set ROOK_HOME to a folder on a Linux file system.");
  }
  replies_ = Descriptor(::open(replies.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
}

std::string Supervisor::script(const std::string& start, const std::string& stop) {
  return fmt::format("rook_start={} rook_stop={} rook_mailbox={} rook_skipped_ids={}\n{}",
                     shell_quote(start), shell_quote(stop), sandbox_mailbox, next_skipped_ids(),
                     supervisor_script);
}

// Pipes work on a read-only mount, where the app cannot swap them for links.
Mount Supervisor::mount() const {
  return {Mount::Kind::provided, sandbox_mailbox, folder_};
}

bool Supervisor::ask_to_run_stop() const {
  return ask("stop\n");
}

bool Supervisor::ask_to_terminate() const {
  return ask("terminate\n");
}

bool Supervisor::has_run_stop() const {
  char reply = 0;
  return ::read(replies_.get(), &reply, 1) == 1;
}

bool Supervisor::ask(std::string_view request) const {
  const auto path = folder_ / "requests";
  // The first fails if nobody reads. The second rules out SIGPIPE, should the reader end now.
  const Descriptor writer(::open(path.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  const Descriptor reader(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return writer && ::write(writer.get(), request.data(), request.size()) > 0;
}

}  // namespace rook::app
