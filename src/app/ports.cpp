#include "ports.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <vector>

#include "rook/support/error.h"
#include "rook/support/platform.h"
#include "rook/support/random.h"

namespace rook::app {
namespace {

// Below this lie the usual ports of other servers, and those that fetch() refuses to call.
constexpr int lowest_port = 10240;
constexpr int highest_port = 65535;
constexpr std::size_t enough_ports = 1000;

std::vector<std::uint16_t> ports_outside(int first, int last) {
  std::vector<std::uint16_t> ports;
  for (int port = lowest_port; port <= highest_port; ++port) {
    if (port < first || port > last) ports.push_back(static_cast<std::uint16_t>(port));
  }
  return ports;
}

// The kernel could give a port of its ephemeral range to a client while the app restarts.
std::vector<std::uint16_t> candidate_ports() {
  const platform::PortRange ephemeral = platform::ephemeral_ports();
  const auto ports = ports_outside(ephemeral.first, ephemeral.last);
  return ports.size() >= enough_ports ? ports : ports_outside(0, 0);
}

Error no_socket() {
  return Error(fmt::format("cannot open a socket: {}", std::strerror(errno)));
}

// Empty if another rook has it.
Descriptor claim(std::uint16_t port) {
  Descriptor lock = platform::claim_name(fmt::format("rook-port-{}", port));
  if (!lock && errno != EADDRINUSE) throw no_socket();
  return lock;
}

bool is_free(std::uint16_t port) {
  const Descriptor socket = platform::open_stream_socket(AF_INET);
  if (!socket) throw no_socket();
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
  return ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

ReservedPort::ReservedPort() {
  static const auto candidates = candidate_ports();
  static std::atomic<std::size_t> next = unpredictable_seed() % candidates.size();
  for (std::size_t tried = 0; tried < candidates.size(); ++tried) {
    number_ = candidates[next++ % candidates.size()];
    claim_ = claim(number_);
    if (claim_ && is_free(number_)) return;
  }
  throw Error("there is no free port for the app", "Stop some servers, or lower --workers.");
}

}  // namespace rook::app
