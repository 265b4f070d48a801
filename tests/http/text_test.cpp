// The parts of the module that only read and write text.

#include <catch2/catch.hpp>

#include "decompress.h"
#include "reply_parser.h"
#include "request_writer.h"
#include "rook/http/cookie_jar.h"
#include "rook/http/url.h"
#include "rook/support/error.h"

using namespace rook::http;
using namespace std::string_literals;

namespace {

// Each holds "hello".
const auto gzipped =
    "\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xcb\x48\xcd\xc9\xc9\x07\x00\x86\xa6\x10"s
    "\x36\x05\x00\x00\x00"s;
const auto zlib_wrapped = "\x78\x9c\xcb\x48\xcd\xc9\xc9\x07\x00\x06\x2c\x02\x15"s;
const auto deflated = "\xcb\x48\xcd\xc9\xc9\x07\x00"s;

Response parse(std::string_view bytes, std::string_view method = "GET", std::size_t step = 1) {
  ReplyParser parser;
  parser.expect_reply_to(method);
  for (std::size_t offset = 0; offset < bytes.size(); offset += step) {
    if (parser.feed(bytes.substr(offset, step))) return parser.take();
  }
  parser.feed_end_of_stream();
  return parser.take();
}

std::string written(const Request& request) {
  std::string bytes = "left over";
  RequestWriter({.port = 8000}, true).write(request, bytes);
  return bytes;
}

}  // namespace

TEST_CASE("loopback URLs are taken apart") {
  CHECK(parse_loopback_url("http://127.0.0.1:8000").origin() == "http://127.0.0.1:8000");
  CHECK(parse_loopback_url("HTTP://LocalHost/").origin() == "http://localhost:80");
  CHECK(parse_loopback_url("http://[::1]").origin() == "http://[::1]:80");
  CHECK(parse_loopback_url("http://[::1]:65535").port == 65535);
  CHECK(parse_loopback_url("http://127.9.8.7:1/").path_prefix.empty());
  CHECK(parse_loopback_url("http://localhost:1/api/@v1/").path_prefix == "/api/@v1");
}

TEST_CASE("any other URL is refused from its text") {
  const std::string url = GENERATE(
      "", "http://", "localhost:8000", "https://localhost", "http://example.test",
      "http://127.0.0.1.example.test", "http://localhost.example.test", "http://localhost.",
      "http://127.0.0.1@example.test", "http://user@127.0.0.1", "http://example.test#@127.0.0.1",
      "http://example.test\\@127.0.0.1", "http://0177.0.0.1", "http://127.0.0.01", "http://127.1",
      "http://2130706433", "http://0x7f.0.0.1", "http://127.0.0.256", "http://0.0.0.0",
      "http://192.0.2.1", "http://[::]", "http://[::1", "http://::1", "http://[::1]x",
      "http://localhost:", "http://localhost:0", "http://localhost:65536", "http://localhost:+80",
      "http://localhost:80x", "http://localhost:80:80", "http://localhost/?a=1",
      "http://localhost/a b", "http://localhost/\r\nX: y");
  CAPTURE(url);
  CHECK_THROWS_AS(parse_loopback_url(url), rook::Error);
}

TEST_CASE("a refused URL's password is not repeated") {
  CHECK_THROWS_WITH(parse_loopback_url("https://me:hunter22@localhost"),
                    !Catch::Contains("hunter22"));
}

TEST_CASE("a URL is a target only within the app's origin") {
  const Endpoint app{.port = 8000};
  CHECK(target_within(app, "http://127.0.0.1:8000/a?b=1#c") == "/a?b=1");
  CHECK(target_within(app, "http://localhost:8000?b=1") == "/?b=1");
  CHECK_FALSE(target_within(app, "http://127.0.0.1:80001/"));
  CHECK_FALSE(target_within(app, "http://127.0.0.2:8000/"));
  CHECK_FALSE(target_within(app, "http://127.0.0.1:8000@example.test/"));
  CHECK_FALSE(target_within(app, "https://127.0.0.1:8000/"));
}

TEST_CASE("text is percent-encoded") {
  CHECK(percent_encode("aZ0-._~ /+%é") == "aZ0-._~%20%2F%2B%25%C3%A9");
  CHECK(encode_unsafe("/a b?c=%20&d=é\r\n") == "/a%20b?c=%20&d=%C3%A9%0D%0A");
}

TEST_CASE("a jar keeps cookies as they were given") {
  CookieJar jar;
  CHECK(jar.update({{"set-cookie", "s=a%3Bb==; Path=/x; Secure"}, {"set-cookie", " t = 1 "}}));
  CHECK_FALSE(jar.update({{"set-cookie", "t=1"}, {"set-cookie", "junk"}, {"etag", "u=2"}}));
  CHECK(jar.update({{"set-cookie", "t="}}));
  CHECK(jar.header() == "s=a%3Bb==; t=");
}

TEST_CASE("a path only chooses between cookies of one name") {
  CookieJar jar;
  jar.update({{"set-cookie", "s=wide; Path=/"},
              {"set-cookie", "s=narrow; Path=/auth/"},
              {"set-cookie", "s=; Path=/other; Max-Age=0"},
              {"set-cookie", "t=1; Path=/far"}});
  CHECK(jar.header("/authors") == "s=wide; t=1");
  CHECK(jar.header("/auth?x") == "s=narrow; t=1");
  jar.update({{"set-cookie", "s=; Max-Age=0"}});
  CHECK(jar.header("/auth") == "t=1");
}

TEST_CASE("a cookie lasts until the app deletes it") {
  const auto row = GENERATE(table<std::string, std::string>({
      {"Max-Age=0", ""},
      {"max-age=-1", ""},
      {"Expires=Thu, 01 Jan 1970 00:00:00 GMT", ""},
      {"expires=Thu, 01-Jan-70 00:00:01 GMT", ""},
      {"Expires=Mon, 01 Jan 0001 00:00:00 GMT", ""},
      {"Expires=Fri, 01 Jan 2100 00:00:00 GMT", "s=new"},
      {"Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "s=new"},
      {"Expires=soon; Max-Age=", "s=new"},
  }));
  const auto& [attributes, expected] = row;
  CookieJar jar;
  jar.update({{"set-cookie", "s=old"}, {"set-cookie", "s=new; " + attributes}});
  CHECK(jar.header() == expected);
}

TEST_CASE("requests get default headers and their own framing") {
  const auto defaults = "Host: 127.0.0.1:8000\r\nUser-Agent: rook\r\nAccept: */*\r\n"s;
  CHECK(written({"GET", "/a"}) == "GET /a HTTP/1.1\r\n" + defaults + "\r\n");
  CHECK(written({"PUT", "/"}) == "PUT / HTTP/1.1\r\n" + defaults + "Content-Length: 0\r\n\r\n");
  const Headers own{{"host", "h"}, {"ACCEPT", "a\r\nX: y"}, {"content-length", "9"}};
  CHECK(written({"DELETE", "/", own, "{}"}) ==
        "DELETE / HTTP/1.1\r\nUser-Agent: rook\r\nhost: h\r\nACCEPT: a  X: y\r\n"
        "Content-Length: 2\r\n\r\n{}");
}

TEST_CASE("a body is the same however it is framed and packed") {
  const auto reply = GENERATE(
      "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"s, "HTTP/1.0 200 OK\r\n\r\nhello"s,
      "HTTP/1.1 200\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\nA: b\r\n\r\n"s,
      "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nA: b\r\n\r\nHTTP/1.1 200 OK\r\n\r\nhello"s,
      "HTTP/1.0 200 OK\r\nContent-Encoding: GZIP\r\n\r\n" + gzipped,
      "HTTP/1.0 200 OK\r\nContent-Encoding: deflate\r\n\r\n" + zlib_wrapped,
      "HTTP/1.0 200 OK\r\nContent-Encoding: deflate\r\n\r\n" + deflated);
  const auto response = parse(reply, "GET", GENERATE(1, 1000));
  CHECK(response.status == 200);
  CHECK(response.body == "hello");
}

TEST_CASE("headers keep their order and their values") {
  CHECK(parse("HTTP/1.0 200 OK\r\nSet-Cookie: a=%3B \r\nEmpty:\r\nSET-COOKIE: B\r\n\r\n").headers ==
        Headers{{"set-cookie", "a=%3B"}, {"empty", ""}, {"set-cookie", "B"}});
}

TEST_CASE("some replies have no body, whatever their headers say") {
  CHECK(parse("HTTP/1.1 200 OK\r\nContent-Length: 99999999\r\n\r\n", "HEAD").status == 200);
  CHECK(parse("HTTP/1.1 204 No Content\r\nContent-Length: 5\r\n\r\n").status == 204);
  CHECK(parse("HTTP/1.1 304 Not Modified\r\nContent-Length: 5\r\n\r\n").status == 304);
}

TEST_CASE("broken and oversized replies fail") {
  CHECK(parse("SSH-2.0\r\n").failure == Failure::malformed);
  CHECK(parse("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhel").failure == Failure::closed);
  CHECK(parse("HTTP/1.1 100 Continue\r\n\r\n").failure == Failure::closed);
  CHECK(
      parse("HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + gzipped.substr(0, 12)).failure ==
      Failure::malformed);
  CHECK(parse("HTTP/1.1 200 OK\r\nContent-Length: 99999999\r\n\r\n").failure == Failure::too_large);
  CHECK(parse("HTTP/1.0 200 OK\r\n\r\n" + std::string(17 << 20, 'x'), "GET", 1 << 16).failure ==
        Failure::too_large);
}

TEST_CASE("decompression is bounded") {
  auto body = gzipped + gzipped;
  auto copy = body;
  CHECK(decompress(body, 10) == Failure::none);
  CHECK(body == "hellohello");
  CHECK(decompress(copy, 9) == Failure::too_large);
}
