#include <catch2/catch.hpp>

#include <latch>
#include <vector>

#include "connection.h"
#include "rook/http/transport.h"
#include "scripted_server.h"

using namespace rook::http;
using namespace std::chrono_literals;
using rook::test::Peer;
using rook::test::reply_with;
using rook::test::ScriptedServer;

namespace {

constexpr auto patience = 30s;
const Request get{.method = "GET", .target = "/"};

Request post(std::string body) {
  return {.method = "POST", .target = "/", .body = std::move(body)};
}

std::string body_of(const std::string& request) {
  return request.substr(request.find("\r\n\r\n") + 4);
}

void answer(Peer& peer, std::string_view reply) {
  peer.read_request();
  peer.write(reply);
}

std::vector<std::string> bodies(const std::vector<Response>& responses) {
  std::vector<std::string> texts;
  texts.reserve(responses.size());
  for (const auto& response : responses) {
    texts.push_back(response.body);
  }
  return texts;
}

}  // namespace

TEST_CASE("one connection carries one request after another") {
  ScriptedServer server([](ScriptedServer& self) {
    auto peer = self.accept();
    for (auto request = peer.read_request(); !request.empty(); request = peer.read_request()) {
      peer.write(reply_with(body_of(request)));
    }
  });
  auto endpoint = server.endpoint();
  endpoint.host = GENERATE("127.0.0.1", "localhost");
  const auto client = make_loopback_client(endpoint);
  const std::string large(8 << 20, 'x');
  CHECK(client->send(post("one"), patience).body == "one");
  CHECK((client->send(post(large), patience).body == large));
  CHECK(client->send(post("three"), patience).body == "three");
}

TEST_CASE("a connection that is unfit for another request is replaced") {
  const auto [first_reply, server_closes] = GENERATE(table<std::string, bool>({
      {reply_with("first"), true},
      {"HTTP/1.0 200 OK\r\n\r\nfirst", true},
      {reply_with("first") + "stray", false},
      {reply_with("first", "Connection: close\r\n"), false},
  }));
  std::latch first_closed(1);
  ScriptedServer server([&, reply = first_reply, closes = server_closes](ScriptedServer& self) {
    {
      auto first = self.accept();
      answer(first, reply);
      if (!closes) first.wait_for_close();
    }
    first_closed.count_down();
    auto second = self.accept();
    answer(second, reply_with("second"));
  });
  const auto client = make_loopback_client(server.endpoint());
  CHECK(client->send(get, patience).body == "first");
  first_closed.wait();
  CHECK(client->send(get, patience).body == "second");
}

TEST_CASE("only a kept connection that dies in silence is closed_on_reuse") {
  ScriptedServer server([](ScriptedServer& self) {
    self.accept().read_request();
    for (const auto* last_words : {"", "HTTP/1.1 2"}) {
      auto peer = self.accept();
      answer(peer, reply_with("ok"));
      answer(peer, last_words);
    }
  });
  const auto client = make_loopback_client(server.endpoint());
  CHECK(client->send(get, patience).failure == Failure::closed);
  CHECK(client->send(get, patience).status == 200);
  CHECK(client->send(get, patience).failure == Failure::closed_on_reuse);
  CHECK(client->send(get, patience).status == 200);
  CHECK(client->send(get, patience).failure == Failure::closed);
}

TEST_CASE("without keep-alive the client says so and closes") {
  ScriptedServer server([](ScriptedServer& self) {
    auto peer = self.accept();
    peer.write(reply_with(peer.read_request()));
    peer.wait_for_close();
  });
  const auto client = make_loopback_client(server.endpoint());
  client->reconnect(false);
  CHECK_THAT(client->send(get, patience).body, Catch::Contains("Connection: close\r\n"));
  server.wait_for_script();
}

TEST_CASE("a port where nothing listens is unreachable") {
  ScriptedServer server([](ScriptedServer&) {});
  CHECK_FALSE(refuses_connections(server.endpoint()));
  server.stop_listening();
  CHECK(refuses_connections(server.endpoint()));
  const auto client = make_loopback_client(server.endpoint());
  CHECK(client->send(get, patience).failure == Failure::unreachable);
  CHECK(client->send_together(std::vector{get, get}, {}, patience).at(1).failure ==
        Failure::unreachable);
}

TEST_CASE("the deadline covers the whole request") {
  SECTION("a reply that drips") {
    ScriptedServer server([](ScriptedServer& self) {
      auto peer = self.accept();
      answer(peer, "HTTP/1.0 200 OK\r\n\r\n");
      while (peer.write("x")) {
        std::this_thread::sleep_for(5ms);
      }
    });
    CHECK(make_loopback_client(server.endpoint())->send(get, 120ms).failure == Failure::timed_out);
  }
  SECTION("a server that never reads") {
    ScriptedServer server([](ScriptedServer&) {});
    const auto client = make_loopback_client(server.endpoint());
    CHECK(client->send(post(std::string(32 << 20, 'x')), 80ms).failure == Failure::timed_out);
  }
  SECTION("a full accept queue") {
    ScriptedServer server([](ScriptedServer&) {}, 0);
    const auto client = make_loopback_client(server.endpoint());
    for (int attempt = 0; attempt < 3; ++attempt) {
      CHECK(client->send(get, 30ms).failure == Failure::timed_out);
    }
  }
}

TEST_CASE("a reply that is waiting at the deadline counts, and idle connections expire") {
  std::latch answered(1);
  ScriptedServer server([&](ScriptedServer& self) {
    auto peer = self.accept();
    answer(peer, reply_with("in time"));
    answered.count_down();
    peer.wait_for_close();
  });
  Connection connection;
  connection.begin(get, {server.endpoint(), true}, server.endpoint(),
                   rook::Clock::now() + patience);
  connection.write();
  answered.wait();
  const auto before_reading = rook::Clock::now();
  connection.expire();
  CHECK(connection.take_response().body == "in time");
  CHECK(connection.check_for_reuse(before_reading));
  CHECK_FALSE(connection.check_for_reuse(rook::Clock::now() + 2s));
}

TEST_CASE("a reply may come before the request is all sent") {
  const bool closes = GENERATE(true, false);
  ScriptedServer server([&](ScriptedServer& self) {
    {
      auto peer = self.accept();
      peer.read_head();
      peer.write("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n");
      if (!closes) {
        auto next = self.accept();
        return answer(next, reply_with("next"));
      }
    }
    auto next = self.accept();
    answer(next, reply_with("next"));
  });
  const auto client = make_loopback_client(server.endpoint());
  CHECK(client->send(post(std::string(32 << 20, 'x')), patience).status == 413);
  CHECK(client->send(get, patience).body == "next");
}

TEST_CASE("a group's requests are all under way before any is whole") {
  ScriptedServer server([](ScriptedServer& self) {
    auto first = self.accept();
    auto second = self.accept();
    first.read_request();
    const bool overlapped = second.has_input();
    second.read_request();
    second.write(reply_with("second"));
    first.write(reply_with(overlapped ? "overlapped" : "alone"));
  });
  const auto client = make_loopback_client(server.endpoint());
  CHECK(bodies(client->send_together(std::vector{get, post("{}")}, {}, patience)) ==
        std::vector<std::string>{"overlapped", "second"});
}

TEST_CASE("the kernel tells how much of a request the app has yet to read") {
  ScriptedServer server([](ScriptedServer&) {});
  Connection connection;
  connection.begin(post("abcde"), {server.endpoint(), true}, server.endpoint(),
                   rook::Clock::now() + patience);
  auto peer = server.accept();
  connection.hold_back(2);
  connection.write();
  peer.read_head();
  CHECK(connection.unread_by_app() == 3U);
}

TEST_CASE("offsets decide which request is whole first") {
  ScriptedServer server([](ScriptedServer& self) {
    auto late = self.accept();
    auto early = self.accept();
    late.read_request();
    early.read_head();
    early.read(1);
    late.write(reply_with(early.has_input() ? "after" : "before"));
    early.write(reply_with("early"));
  });
  const auto client = make_loopback_client(server.endpoint());
  CHECK(bodies(client->send_together(std::vector{post("ab"), post("ab")}, std::vector{5000, 0},
                                     patience)) == std::vector<std::string>{"after", "early"});
}

TEST_CASE("a group works against a server that serves one connection at a time") {
  const bool keeps_alive = GENERATE(true, false);
  ScriptedServer server([&](ScriptedServer& self) {
    for (bool served = true; served;) {
      auto peer = self.accept();
      served = false;
      for (auto request = peer.read_request(); !request.empty(); request = peer.read_request()) {
        served = peer.write(
            reply_with(body_of(request).substr(0, 1), keeps_alive ? "" : "Connection: close\r\n"));
      }
    }
  });
  const auto client = make_loopback_client(server.endpoint());
  const std::vector group{post("a"), post(std::string(8 << 20, 'b')), post("c")};
  for (int round = 0; round < 2; ++round) {
    CHECK(bodies(client->send_together(group, {}, patience)) ==
          std::vector<std::string>{"a", "b", "c"});
    CHECK(client->send(post("d"), patience).body == "d");
  }
}
