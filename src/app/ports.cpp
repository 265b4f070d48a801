#include "ports.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include "rook/support/error.h"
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
  int first_ephemeral = 32768;
  int last_ephemeral = 60999;
  std::ifstream("/proc/sys/net/ipv4/ip_local_port_range") >> first_ephemeral >> last_ephemeral;
  const auto ports = ports_outside(first_ephemeral, last_ephemeral);
  return ports.size() >= enough_ports ? ports : ports_outside(0, 0);
}

// Empty if the address is taken.
template <typename Address>
Descriptor bind_to(int family, const Address& address) {
  Descriptor socket(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!socket) throw Error(fmt::format("cannot open a socket: {}", std::strerror(errno)));
  if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return {};
  }
  return socket;
}

// A name in the abstract socket namespace is a lock that every user sees and that needs no file.
Descriptor claim(std::uint16_t port) {
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to(&address.sun_path[1], "rook-port-{}", port);
  return bind_to(AF_UNIX, address);
}

bool is_free(std::uint16_t port) {
  const sockaddr_in any_address{.sin_family = AF_INET, .sin_port = htons(port)};
  return static_cast<bool>(bind_to(AF_INET, any_address));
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
