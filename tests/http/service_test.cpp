#include "rook/http/service.h"

#include <httplib.h>

#include <catch2/catch.hpp>
#include <future>
#include <thread>

#include "common/temp_dir.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"
#include "service_url.h"

namespace rook::http {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

// Sets a variable for as long as it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

// Serves TLS on loopback, with a self-signed certificate for localhost and service.test.
class TlsService {
 public:
  TlsService() {
    const Command make{
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out "
        "certificate -subj /CN=test -addext subjectAltName=DNS:localhost,DNS:service.test",
        folder.path(), current_environment()};
    REQUIRE(run_command(make, 60s).exit_code == 0);
    server_.emplace(certificate().c_str(), (folder / "key").c_str());
    server_->Post("/echo", [](const httplib::Request& request, httplib::Response& response) {
      response.set_content(request.body + request.get_header_value("Proxy-Authorization"), "a/b");
    });
    server_->Post("/stall", [this](auto&, auto&) { ending_.get_future().wait(); });
    port = std::to_string(server_->bind_to_any_port("127.0.0.1"));
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    while (!server_->is_running())
      std::this_thread::yield();
  }
  ~TlsService() {
    ending_.set_value();
    server_->stop();
  }

  std::filesystem::path certificate() const { return folder / "certificate"; }

  const test::TempDir folder;
  std::string port;

 private:
  std::promise<void> ending_;
  std::optional<httplib::SSLServer> server_;
  std::jthread thread_;
};

ServiceResponse post_to(const std::string& url, std::chrono::milliseconds timeout = 60s) {
  return call_service({.method = "POST", .url = url, .body = "hello", .timeout = timeout});
}

TEST_CASE_METHOD(TlsService, "a service must prove its name") {
  CHECK_THAT(post_to("https://localhost:" + port + "/echo").cause, Contains("not trusted"));
  const Variable trust("SSL_CERT_FILE", certificate());
  CHECK(post_to("https://localhost:" + port + "/echo").body == "hello");
  CHECK_THAT(post_to("https://127.0.0.1:" + port + "/echo").cause, Contains("not trusted"));
}

TEST_CASE_METHOD(TlsService, "a service that stalls runs out of time") {
  const Variable trust("SSL_CERT_FILE", certificate());
  CHECK(post_to("https://localhost:" + port + "/stall", 300ms).failure == Failure::timed_out);
}

TEST_CASE_METHOD(TlsService, "the proxy gets its password, and the service does not") {
  const Process proxy(
      {"exec python3 " + shell_quote(ROOK_SOURCE_DIR "/tests/http/tunnel.py") + " " + port,
       folder.path(), current_environment()});
  for (const auto end = Clock::now() + 60s;
       !proxy.output().ends_with('\n') && Clock::now() < end;) {
    sleep_for(10ms);
  }
  const std::string proxy_port = std::to_string(std::stoi(proxy.output()));
  const Variable trust("SSL_CERT_FILE", certificate());
  const Variable through("https_proxy", "http://ann:p%40ss@127.0.0.1:" + proxy_port);
  const Variable exempt("no_proxy", "other.test");

  CHECK(post_to("https://service.test/echo").body == "hello");
  CHECK_THAT(proxy.output(), Contains("CONNECT service.test:443") && Contains("YW5uOnBAc3M="));
}

TEST_CASE("the usual variables choose the proxy") {
  const auto proxy_host = [](const std::string& url, const Environment& environment) {
    return proxy_for(parse_service_url(url).value(), environment).value_or(ServiceUrl{}).host;
  };
  const Environment environment{{"HTTPS_PROXY", "secure.test:3128"},
                                {"all_proxy", "http://any.test/"},
                                {"NO_PROXY", "inner.test, .lab.test,one.test:8443"}};
  CHECK(proxy_host("https://winner.test", environment) == "secure.test");
  CHECK(proxy_host("http://one.test", environment) == "any.test");
  for (const char* direct : {"https://inner.test", "https://a.lab.test", "https://one.test:8443",
                             "http://localhost:1", "http://[::1]:1/v1", "http://127.0.0.2"}) {
    CHECK(proxy_host(direct, environment).empty());
  }
  CHECK_THROWS_WITH(proxy_host("https://a.test", {{"ALL_PROXY", "socks5://a.test"}}),
                    Contains("ALL_PROXY"));
}

TEST_CASE("a URL or header that cannot be used is refused before anything is sent") {
  for (const char* url :
       {"ftp://a.test", "a.test/v1", "http://a.test:99999", "http://a.test/a b"}) {
    CHECK_THROWS_AS(describe_service(url), Error);
  }
  CHECK(describe_service("HTTPS://ann:pw@A.test:443/v1?key=k") == "https://a.test/v1");
  CHECK_THROWS_AS(call_service({.url = "http://127.0.0.1:1", .headers = {{"Key", "a\r\nb: c"}}}),
                  Error);
}

TEST_CASE("a service may say when to come back") {
  CHECK(retry_after({.headers = {{"retry-after", "2"}, {"retry-after-ms", "15"}}}) == 15ms);
  CHECK(retry_after({.headers = {{"retry-after", "1.5"}}}) == 1500ms);
  CHECK(retry_after({.headers = {{"retry-after", "Fri, 01 Jan 2100 00:00:00 GMT"}}}) > 24h);
  CHECK(retry_after({.headers = {{"retry-after", "-1"}}}) == std::nullopt);
}

}  // namespace
}  // namespace rook::http
