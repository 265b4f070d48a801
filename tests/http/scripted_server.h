#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "rook/http/url.h"
#include "rook/support/descriptor.h"

namespace rook::test {

// The server's end of one connection.
class Peer {
 public:
  explicit Peer(Descriptor socket) : socket_(std::move(socket)) {}

  // Less than asked for, if the client closes first.
  std::string read(std::size_t size) {
    std::string bytes(size, '\0');
    const auto received = size == 0 ? 0 : ::recv(socket_.get(), bytes.data(), size, MSG_WAITALL);
    bytes.resize(received < 0 ? 0 : static_cast<std::size_t>(received));
    return bytes;
  }

  // Empty if the client closes first.
  std::string read_head() {
    std::string head;
    while (!head.ends_with("\r\n\r\n")) {
      const auto byte = read(1);
      if (byte.empty()) return {};
      head += byte;
    }
    return head;
  }

  std::string read_request() {
    constexpr std::string_view label = "Content-Length: ";
    auto head = read_head();
    const auto found = head.find(label);
    if (found == std::string::npos) return head;
    return head + read(std::stoul(head.substr(found + label.size())));
  }

  bool write(std::string_view bytes) {
    return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
  }

  bool has_input() {
    char byte = 0;
    return ::recv(socket_.get(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
  }

  void wait_for_close() {
    while (!read(65536).empty()) {
    }
  }

 private:
  Descriptor socket_;
};

// A loopback port whose connections a script accepts and serves, on a thread of its own.
class ScriptedServer {
 public:
  explicit ScriptedServer(std::function<void(ScriptedServer&)> script, int backlog = 16)
      : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), backlog) != 0 ||
        ::getsockname(listener_.get(), generic, &size) != 0) {
      throw std::runtime_error("cannot listen");
    }
    endpoint_.port = ntohs(address.sin_port);
    thread_ = std::jthread([this, script = std::move(script)] { script(*this); });
  }
  ~ScriptedServer() { stop_listening(); }

  const http::Endpoint& endpoint() const { return endpoint_; }
  Peer accept() { return Peer(Descriptor(::accept(listener_.get(), nullptr, nullptr))); }
  void stop_listening() { ::shutdown(listener_.get(), SHUT_RDWR); }
  void wait_for_script() { thread_.join(); }

 private:
  Descriptor listener_;
  http::Endpoint endpoint_;
  std::jthread thread_;
};

inline std::string reply_with(std::string_view body, const std::string& header_lines = {}) {
  return "HTTP/1.1 200 OK\r\n" + header_lines + "Content-Length: " + std::to_string(body.size()) +
         "\r\n\r\n" + std::string(body);
}

}  // namespace rook::test
