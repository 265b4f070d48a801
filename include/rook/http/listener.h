#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "rook/http/message.h"

namespace rook::http {

struct Incoming {
  std::string method;  // HEAD comes as GET.
  std::string path;    // Decoded, as is the query.
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // By lower-case name; repeats are joined by commas.
  std::string body;

  // Empty if there is none.
  std::string parameter(const std::string& name) const;
  std::string header(const std::string& name) const;
  std::string cookie(const std::string& name) const;
};

struct Reply {
  int status = 200;
  std::string content_type;
  std::string body;
  Headers headers;
  // In place of `body`: gives one part after another, then nothing. A call should return within
  // about a second, if need be with an empty part, since the listener cannot stop before.
  std::function<std::optional<std::string>()> stream;
};

// Answers HTTP requests, each on a connection and a thread of its own.
class Listener {
 public:
  struct Settings {
    std::size_t threads = 4;
    std::size_t max_body_bytes = 64 << 10;
    Headers headers;  // Of every reply.
    std::function<Reply(const Incoming&)> answer;
    // Words the reply to a request that cannot be read, or on which `answer` threw.
    std::function<Reply(int status, const std::string& reason)> refuse;
  };

  // Takes the port, or any free one for 0. Throws Error.
  Listener(const std::string& address, int port);
  // Waits for the requests under way.
  ~Listener();

  int port() const;
  void start(Settings settings);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rook::http
