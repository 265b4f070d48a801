#include "rook/http/listener.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <httplib.h>

#include "ascii.h"
#include "rook/support/error.h"
#include "rook/support/text.h"

namespace rook::http {
namespace {

using Handling = httplib::Server::HandlerResponse;

std::string value_or_empty(const std::map<std::string, std::string>& map, const std::string& key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : "";
}

Incoming to_incoming(const httplib::Request& request, std::string body) {
  Incoming incoming{.method = request.method == "HEAD" ? "GET" : request.method,
                    .path = request.path,
                    .query = {request.params.begin(), request.params.end()},
                    .body = std::move(body)};
  for (const auto& [name, value] : request.headers) {
    std::string& joined = incoming.headers[lower_ascii(name)];
    joined += joined.empty() ? value : ", " + value;
  }
  return incoming;
}

void send(Reply reply, httplib::Response& response) {
  response.status = reply.status;
  for (const auto& [name, value] : reply.headers) {
    response.set_header(name, value);
  }
  if (!reply.stream) {
    if (!reply.content_type.empty()) response.set_content(reply.body, reply.content_type);
    return;
  }
  const auto provide = [next = std::move(reply.stream)](std::size_t, httplib::DataSink& sink) {
    try {
      const auto part = next();
      if (!part) sink.done();
      if (!part || part->empty()) return !part || sink.is_writable();
      return sink.write(part->data(), part->size());
    } catch (const std::exception&) {
      return false;
    }
  };
  response.set_chunked_content_provider(reply.content_type, provide);
}

// cpp-httplib would wait for the body of a POST that declares none.
bool has_body(const httplib::Request& request) {
  const std::string& method = request.method;
  if (method == "DELETE") return request.has_header("Content-Length");
  return (method == "POST" || method == "PUT" || method == "PATCH") &&
         (request.has_header("Content-Length") || request.has_header("Transfer-Encoding"));
}

// Else cpp-httplib would cut replies to ranges, and compress each anew at great cost.
void ask_for_plain_reply(const httplib::Request& request) {
  auto& changed = const_cast<httplib::Request&>(request);
  changed.ranges.clear();
  changed.headers.erase("Accept-Encoding");
}

const char* reason_for(int status) {
  if (status == 404) return "there is nothing at this address";
  if (status == 414) return "the address is too long";
  return "the request is not well-formed HTTP, or a header is too long";
}

}  // namespace

std::string Incoming::parameter(const std::string& name) const {
  return value_or_empty(query, name);
}

std::string Incoming::header(const std::string& name) const {
  return value_or_empty(headers, name);
}

std::string Incoming::cookie(const std::string& name) const {
  const std::string cookies = header("cookie");
  for (std::string_view rest = cookies; !rest.empty();) {
    std::string_view pair = trimmed(take_until(rest, ';'));
    if (take_until(pair, '=') == name) return std::string(pair);
  }
  return "";
}

struct Listener::State {
  httplib::Server server;
  int socket = -1;
  int port = 0;
  Settings settings;
  std::atomic<bool> has_ended = false;
  std::jthread acceptor;

  Reply answer(const httplib::Request& request, std::string body) const {
    try {
      return settings.answer(to_incoming(request, std::move(body)));
    } catch (const std::exception& error) {
      return settings.refuse(500, error.what());
    }
  }

  Reply read_and_answer(const httplib::Request& request, const httplib::ContentReader& read) const {
    // A client that is still sending hears no reply, so this much is read only to be dropped.
    constexpr std::size_t most_dropped = 64 << 20;
    std::string body;
    std::size_t total = 0;
    const auto take = [&](const char* bytes, std::size_t size) {
      total += size;
      if (total <= settings.max_body_bytes) body.append(bytes, size);
      return total < most_dropped;
    };
    if (request.is_multipart_form_data()) {
      read([](const auto& /*part*/) { return true; }, take);
      return settings.refuse(415, "a multipart body is not taken");
    }
    const bool is_whole = read(take);
    const auto declared = std::strtoull(request.get_header_value("Content-Length").c_str(), {}, 10);
    if (std::max<std::size_t>(total, declared) > settings.max_body_bytes) {
      return settings.refuse(413,
                             fmt::format("the body is over {} bytes", settings.max_body_bytes));
    }
    if (!is_whole) return settings.refuse(400, "the body is cut short or wrongly encoded");
    return answer(request, std::move(body));
  }

  void route() {
    server.set_pre_routing_handler([this](const auto& request, auto& response) {
      ask_for_plain_reply(request);
      if (has_body(request)) return Handling::Unhandled;
      send(answer(request, ""), response);
      return Handling::Handled;
    });
    const httplib::Server::HandlerWithContentReader with_body =
        [this](const auto& request, auto& response, const auto& read) {
          send(read_and_answer(request, read), response);
        };
    server.Post(".*", with_body).Put(".*", with_body).Patch(".*", with_body);
    server.Delete(".*", with_body);
    const httplib::Server::HandlerWithResponse explain = [this](const auto&, auto& response) {
      if (!response.body.empty()) return Handling::Unhandled;
      send(settings.refuse(response.status, reason_for(response.status)), response);
      return Handling::Handled;
    };
    server.set_error_handler(explain);
  }
};

Listener::Listener(const std::string& address, int port) : state_(std::make_unique<State>()) {
  httplib::Server& server = state_->server;
  server.set_tcp_nodelay(true);
  // The default options have SO_REUSEPORT, with which a taken port is silently shared.
  server.set_socket_options([this](int socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    ::fcntl(socket, F_SETFD, FD_CLOEXEC);
    state_->socket = socket;
  });
  errno = 0;
  if (port == 0) state_->port = server.bind_to_any_port(address);
  if (port != 0 && server.bind_to_port(address, port)) state_->port = port;
  if (state_->port <= 0) {
    const bool is_taken = errno == EADDRINUSE;
    const char* cause = state_->socket < 0 ? "there is no such address" : std::strerror(errno);
    throw Error(fmt::format("cannot listen on port {} of {}: {}", port, address,
                            is_taken ? "the port is already in use" : cause),
                is_taken ? "Stop the program that has it, or choose another with --port." : "");
  }
  // cpp-httplib's backlog of 5 would make a burst of connections wait for seconds.
  ::listen(state_->socket, SOMAXCONN);
}

Listener::~Listener() {
  if (!state_->acceptor.joinable()) {
    ::close(state_->socket);
    return;
  }
  // Until the server runs, it takes no notice of stop().
  while (!state_->has_ended && !state_->server.is_running()) {
    std::this_thread::yield();
  }
  state_->server.stop();
  state_->acceptor.join();
}

int Listener::port() const {
  return state_->port;
}

void Listener::start(Settings settings) {
  constexpr int idle_seconds = 2;
  httplib::Server& server = state_->server;
  server.new_task_queue = [count = settings.threads] { return new httplib::ThreadPool(count); };
  server.set_default_headers({settings.headers.begin(), settings.headers.end()});
  // A kept connection would hold its thread, and take an unread body for the next request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(idle_seconds);
  state_->settings = std::move(settings);
  state_->route();
  state_->acceptor = std::jthread([state = state_.get()] {
    state->server.listen_after_bind();
    state->has_ended = true;
  });
}

}  // namespace rook::http
