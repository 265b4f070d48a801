#include "socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

#include "rook/http/transport.h"
#include "rook/support/platform.h"

namespace rook::http {
namespace {

template <typename Value>
void set_option(const Descriptor& socket, int level, int name, const Value& value) {
  ::setsockopt(socket.get(), level, name, &value, sizeof value);
}

// Returns 0, or the error's code. It takes time only if the app's accept queue is full.
int finish_connecting(const Descriptor& socket, Clock::time_point deadline) {
  pollfd writable{socket.get(), POLLOUT, 0};
  while (true) {
    const bool late = Clock::now() >= deadline;
    if (wait_for_events({&writable, 1}, deadline)) break;
    if (late) return ETIMEDOUT;
  }
  int code = 0;
  socklen_t size = sizeof code;
  ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &code, &size);
  return code;
}

Failure failure_of(int code, int family) {
  switch (code) {
    case ETIMEDOUT:
      return Failure::timed_out;
    case ECONNRESET:
    case EPIPE:
      return Failure::closed;
    case EADDRNOTAVAIL:  // Also what a machine without IPv6 says of ::1.
      return family == AF_INET ? Failure::no_local_port : Failure::unreachable;
    case EADDRINUSE:
    case EAGAIN:
    case EMFILE:
    case ENFILE:
    case ENOBUFS:
    case ENOMEM:
      return Failure::no_local_port;
    default:
      return Failure::unreachable;
  }
}

template <typename Address>
Dialled dial_address(int family, const Address& address, Clock::time_point deadline) {
  Descriptor socket = platform::open_stream_socket(family, platform::Blocking::no);
  if (!socket) return {.failure = failure_of(errno, family)};
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int code = errno == EINPROGRESS ? finish_connecting(socket, deadline) : errno;
    if (code != 0) return {.failure = failure_of(code, family)};
  }
  ::fcntl(socket.get(), F_SETFL, 0);
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_RCVTIMEO,
             timeval{.tv_usec = std::chrono::microseconds(wait_slice).count()});
  return {.socket = std::move(socket)};
}

Dialled dial_ipv4(const char* host, std::uint16_t port, Clock::time_point deadline) {
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
  if (::inet_pton(AF_INET, host, &address.sin_addr) != 1 ||
      ntohl(address.sin_addr.s_addr) >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET) {
    return {.failure = Failure::unreachable};
  }
  return dial_address(AF_INET, address, deadline);
}

Dialled dial_ipv6(std::uint16_t port, Clock::time_point deadline) {
  const sockaddr_in6 address{
      .sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
  return dial_address(AF_INET6, address, deadline);
}

}  // namespace

Dialled dial(const Endpoint& endpoint, Clock::time_point deadline) {
  if (endpoint.host == "[::1]") return dial_ipv6(endpoint.port, deadline);
  if (endpoint.host != "localhost") {
    return dial_ipv4(endpoint.host.c_str(), endpoint.port, deadline);
  }
  auto dialled = dial_ipv4("127.0.0.1", endpoint.port, deadline);
  if (dialled.failure == Failure::unreachable) return dial_ipv6(endpoint.port, deadline);
  return dialled;
}

bool refuses_connections(const Endpoint& endpoint) {
  return dial(endpoint, Clock::now() + wait_slice).failure == Failure::unreachable;
}

bool wait_for_events(std::span<pollfd> sockets, Clock::time_point until) {
  throw_if_interrupted();
  const auto wait = std::clamp<std::chrono::nanoseconds>(until - Clock::now(), {}, wait_slice);
  return platform::poll_precisely(sockets, wait);
}

}  // namespace rook::http
