// Asks Linux as `ss` does, which needs no privilege.

#include <netinet/in.h>
#include <sys/socket.h>

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>

#include <cstring>

#include "rook/support/platform.h"

namespace rook::platform {
namespace {

struct Question {
  nlmsghdr header;
  inet_diag_req_v2 body;
};

struct Answer {
  nlmsghdr header;
  inet_diag_msg body;
};

// Copies the address to `host`, and returns the port.
in_port_t unpack(const sockaddr_storage& address, void* host) {
  if (address.ss_family == AF_INET) {
    const auto& ipv4 = reinterpret_cast<const sockaddr_in&>(address);
    std::memcpy(host, &ipv4.sin_addr, sizeof ipv4.sin_addr);
    return ipv4.sin_port;
  }
  const auto& ipv6 = reinterpret_cast<const sockaddr_in6&>(address);
  std::memcpy(host, &ipv6.sin6_addr, sizeof ipv6.sin6_addr);
  return ipv6.sin6_port;
}

std::optional<Question> question_about_peer(const Descriptor& socket) {
  sockaddr_storage ours{};
  sockaddr_storage theirs{};
  socklen_t size = sizeof ours;
  if (::getsockname(socket.get(), reinterpret_cast<sockaddr*>(&ours), &size) != 0 ||
      ::getpeername(socket.get(), reinterpret_cast<sockaddr*>(&theirs), &size) != 0) {
    return std::nullopt;
  }
  Question question{.header = {.nlmsg_len = sizeof(Question),
                               .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                               .nlmsg_flags = NLM_F_REQUEST},
                    .body = {.sdiag_family = static_cast<__u8>(ours.ss_family),
                             .sdiag_protocol = IPPROTO_TCP,
                             .idiag_states = ~0U,
                             .id = {.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  auto& id = question.body.id;
  id.idiag_sport = unpack(theirs, id.idiag_src);
  id.idiag_dport = unpack(ours, id.idiag_dst);
  return question;
}

}  // namespace

std::optional<std::size_t> unread_by_peer(const Descriptor& socket) {
  const auto question = question_about_peer(socket);
  const Descriptor kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  Answer answer{};
  if (!question || ::send(kernel.get(), &*question, sizeof(Question), 0) < 0 ||
      ::recv(kernel.get(), &answer, sizeof answer, MSG_DONTWAIT) != sizeof answer ||
      answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY) {
    return std::nullopt;
  }
  return answer.body.idiag_rqueue;
}

}  // namespace rook::platform
