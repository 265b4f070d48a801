#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <fstream>

#include "rook/support/platform.h"

namespace rook::platform {

Ends open_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return {};
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Ends open_pipe(int capacity_bytes) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  ::fcntl(ends[0], F_SETPIPE_SZ, capacity_bytes);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor open_stream_socket(int family, Blocking blocking) {
  const int mode = blocking == Blocking::yes ? 0 : SOCK_NONBLOCK;
  return Descriptor(::socket(family, SOCK_STREAM | SOCK_CLOEXEC | mode, 0));
}

ssize_t send_bytes(int socket, std::string_view bytes, Blocking blocking) {
  const int mode = blocking == Blocking::yes ? 0 : MSG_DONTWAIT;
  return ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | mode);
}

bool poll_precisely(std::span<pollfd> descriptors, std::chrono::nanoseconds patience) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(patience);
  const timespec timeout{.tv_sec = seconds.count(), .tv_nsec = (patience - seconds).count()};
  return ::ppoll(descriptors.data(), descriptors.size(), &timeout, nullptr) > 0;
}

void acknowledge_now(const Descriptor& socket) {
  const int yes = 1;
  ::setsockopt(socket.get(), IPPROTO_TCP, TCP_QUICKACK, &yes, sizeof yes);
}

PortRange ephemeral_ports() {
  PortRange range{.first = 32768, .last = 60999};
  std::ifstream("/proc/sys/net/ipv4/ip_local_port_range") >> range.first >> range.last;
  return range;
}

// An address that begins with a zero byte is in the abstract namespace.
Descriptor claim_name(std::string_view name) {
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  Descriptor socket = open_stream_socket(AF_UNIX);
  const auto* generic_address = reinterpret_cast<const sockaddr*>(&address);
  if (!socket || ::bind(socket.get(), generic_address, sizeof address) != 0) return {};
  return socket;
}

}  // namespace rook::platform
