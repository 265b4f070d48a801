#include <fcntl.h>
#include <fmt/format.h>
#include <httplib.h>

#include <future>

#include "httplib_versions.h"
#include "rook/http/service.h"
#include "rook/http/service_stream.h"
#include "rook/support/descriptor.h"
#include "rook/support/error.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"
#include "service_url.h"

namespace rook::http {
namespace {

constexpr std::size_t max_service_body_bytes = 16 << 20;
constexpr std::chrono::seconds connect_timeout(10);

ServiceUrl parse_or_throw(const std::string& url) {
  auto parsed = parse_service_url(url);
  // The message leaves the URL out, since it may hold a password or a key.
  if (!parsed) {
    throw Error("the address is not a whole http:// or https:// URL",
                "Write it like https://models.example/v1.");
  }
  return *parsed;
}

ServiceResponse failed(Failure failure, std::string_view cause = {}) {
  return {{.failure = failure}, std::string(cause.empty() ? describe(failure) : cause)};
}

ServiceResponse failed(httplib::Error error) {
  switch (in_old_terms(error)) {
    case httplib::Error::Connection:
    case httplib::Error::ConnectionTimeout:
      return failed(Failure::unreachable);
    case httplib::Error::SSLConnection:
      return failed(Failure::unreachable, "could not set up TLS");
    case httplib::Error::SSLLoadingCerts:
    case httplib::Error::SSLServerVerification:
      return failed(Failure::unreachable,
                    "was not sent, since the server's certificate is not trusted for that name "
                    "(SSL_CERT_FILE names the authorities to trust)");
    case httplib::Error::Canceled:
      return failed(Failure::too_large);
    default:
      return failed(Failure::closed);
  }
}

// cpp-httplib would repeat the proxy's password inside the tunnel, to the service. The handshake
// begins once the tunnel is open, so that is the moment to forget it.
void forget_proxy_password(const SSL* connection, int /*event*/, int /*value*/) {
  void* client = SSL_CTX_get_app_data(SSL_get_SSL_CTX(connection));
  static_cast<httplib::SSLClient*>(client)->set_proxy_basic_auth("", "");
}

std::unique_ptr<httplib::ClientImpl> make_client(const ServiceUrl& url) {
  if (!url.is_secure) return std::make_unique<httplib::ClientImpl>(url.host, url.port);
  auto client = std::make_unique<httplib::SSLClient>(url.host, url.port);
  client->enable_server_certificate_verification(true);
  SSL_CTX* context = tls_context_of(*client);
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_app_data(context, client.get());
  SSL_CTX_set_info_callback(context, forget_proxy_password);
  return client;
}

// One request, which blocks one thread and can be aborted from another.
class Call {
 public:
  explicit Call(const ServiceRequest& request) {
    const ServiceUrl url = parse_or_throw(request.url);
    client_ = make_client(url);
    leave_paths_unencoded(*client_);
    client_->set_connection_timeout(connect_timeout);
    // The caller's deadline comes first, and is told apart from a closed connection.
    client_->set_read_timeout(request.timeout + connect_timeout);
    client_->set_write_timeout(request.timeout + connect_timeout);
    client_->set_socket_options([this](int socket) { watch(socket); });
    if (const auto proxy = proxy_for(url, current_environment())) {
      client_->set_proxy(proxy->host, proxy->port);
      client_->set_proxy_basic_auth(proxy->user, proxy->password);
    }

    request_.method = request.method;
    request_.path = url.target;
    request_.body = request.body;
    for (const auto& [name, value] : request.headers) {
      if (std::ranges::any_of(value, [](unsigned char byte) { return byte < ' '; })) {
        throw Error(fmt::format("the value for the header {} holds a control character", name));
      }
      request_.headers.emplace(name, value);
    }
    if (!url.user.empty() && !request_.has_header("Authorization")) {
      request_.headers.insert(httplib::make_basic_authentication_header(url.user, url.password));
    }
  }

  // `take`, if given, gets the body of a reply with status 200, part by part.
  ServiceResponse run(const std::function<bool(std::string_view)>& take = {}) {
    ServiceResponse response;
    request_.response_handler = [&](const httplib::Response& head) {
      response.status = head.status;
      return true;
    };
    request_.content_receiver = [&](const char* bytes, std::size_t size, auto, auto) {
      if (take && response.status == 200) return take({bytes, size});
      return response.body.append(bytes, size).size() <= max_service_body_bytes;
    };
    const httplib::Result result = client_->send(request_);
    if (!result) return failed(result.error());
    response.status = result->status;
    for (const auto& [name, value] : result->headers) {
      response.headers.emplace_back(lower_ascii(name), value);
    }
    return response;
  }

  // The client's own stop() would wait for a connection or handshake to end.
  void abort() {
    const std::lock_guard lock(mutex_);
    if (socket_) ::shutdown(socket_.get(), SHUT_RDWR);
  }

 private:
  void watch(int socket) {
    const std::lock_guard lock(mutex_);
    socket_ = Descriptor(::fcntl(socket, F_DUPFD_CLOEXEC, 0));
  }

  std::unique_ptr<httplib::ClientImpl> client_;
  httplib::Request request_;
  std::mutex mutex_;
  Descriptor socket_;
};

}  // namespace

ServiceResponse call_service(const ServiceRequest& request) {
  constexpr std::chrono::milliseconds slice(20);
  constexpr std::chrono::milliseconds time_to_abort(500);
  throw_if_interrupted();
  const auto deadline = Clock::now() + request.timeout;
  const auto call = std::make_shared<Call>(request);
  std::packaged_task<ServiceResponse()> task([call] { return call->run(); });
  std::future<ServiceResponse> response = task.get_future();
  std::jthread worker(std::move(task));

  while (!interrupted() && Clock::now() < deadline) {
    if (response.wait_for(slice) == std::future_status::ready) return response.get();
  }
  call->abort();
  // Nothing can abort a name look-up.
  if (response.wait_for(time_to_abort) != std::future_status::ready) worker.detach();
  throw_if_interrupted();
  return failed(Failure::timed_out);
}

struct ServiceStream::State {
  explicit State(const ServiceRequest& request) : call(request) {}

  Call call;
  std::mutex mutex;
  std::condition_variable changed;
  Part unread;

  void receive() {
    ServiceResponse response = call.run([this](std::string_view bytes) {
      const std::lock_guard lock(mutex);
      changed.notify_all();
      return unread.bytes.append(bytes).size() <= max_service_body_bytes;
    });
    const std::lock_guard lock(mutex);
    unread.end = std::move(response);
    changed.notify_all();
  }
};

// The thread keeps the state alive, since nothing can abort a name look-up.
ServiceStream::ServiceStream(const ServiceRequest& request)
    : state_(std::make_shared<State>(request)) {
  std::thread([state = state_] { state->receive(); }).detach();
}

ServiceStream::~ServiceStream() {
  constexpr std::chrono::milliseconds time_to_abort(500);
  state_->call.abort();
  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, time_to_abort, [&] { return state_->unread.end.has_value(); });
}

ServiceStream::Part ServiceStream::read(std::chrono::milliseconds patience) {
  Part& unread = state_->unread;
  std::unique_lock lock(state_->mutex);
  state_->changed.wait_for(lock, patience, [&] { return unread.end || !unread.bytes.empty(); });
  return {std::exchange(unread.bytes, {}), unread.end};
}

std::string describe_service(const std::string& url) {
  const ServiceUrl parsed = parse_or_throw(url);
  const bool is_ipv6 = parsed.host.find(':') != std::string::npos;
  const bool has_usual_port = parsed.port == (parsed.is_secure ? 443 : 80);
  return fmt::format("{}://{}{}{}", parsed.is_secure ? "https" : "http",
                     is_ipv6 ? "[" + parsed.host + "]" : parsed.host,
                     has_usual_port ? "" : fmt::format(":{}", parsed.port),
                     parsed.target.substr(0, parsed.target.find('?')));
}

}  // namespace rook::http
