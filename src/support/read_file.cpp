#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstring>

#include "rook/support/descriptor.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"

namespace rook {
namespace {

// Enough for `--patch <(git diff)`.
constexpr std::chrono::seconds patience_with_pipes(5);

Error cannot_read(const std::filesystem::path& path, std::string_view cause) {
  return Error(fmt::format("cannot read {}: {}", path.string(), cause));
}

void check_file_size(const std::filesystem::path& path, std::size_t size, std::size_t max_bytes) {
  if (size <= max_bytes) return;
  throw Error(fmt::format("{} is larger than the limit of {} bytes", path.string(),
                          with_thousands(max_bytes)));
}

void wait_for_writer(const Descriptor& file) {
  constexpr int pause_ms = 100;
  pollfd readable{.fd = file.get(), .events = POLLIN, .revents = 0};
  ::poll(&readable, 1, pause_ms);
  throw_if_interrupted();
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  // Without O_NONBLOCK, opening a named pipe waits for a writer that may never come.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) throw cannot_read(path, std::strerror(errno));
  if (S_ISREG(status.st_mode)) {
    check_file_size(path, static_cast<std::size_t>(status.st_size), max_bytes);
  }

  const auto deadline = std::chrono::steady_clock::now() + patience_with_pipes;
  std::string content;
  std::array<char, 16384> chunk{};
  while (const auto size = ::read(file.get(), chunk.data(), chunk.size())) {
    if (size > 0) {
      check_file_size(path, content.size() + static_cast<std::size_t>(size), max_bytes);
      content.append(chunk.data(), static_cast<std::size_t>(size));
    } else if (errno != EAGAIN && errno != EINTR) {
      throw cannot_read(path, std::strerror(errno));
    } else if (std::chrono::steady_clock::now() < deadline) {
      wait_for_writer(file);
    } else {
      throw cannot_read(path, fmt::format("it is a pipe or a device, and did not end in {} seconds",
                                          patience_with_pipes.count()));
    }
  }
  if (content.empty() && S_ISFIFO(status.st_mode)) {
    throw cannot_read(path, "it is a pipe, and nothing was written to it");
  }
  return content;
}

}  // namespace rook
