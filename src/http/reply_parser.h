#pragma once

#include <memory>
#include <string_view>

#include "rook/http/message.h"

namespace rook::http {

// Reads one reply at a time from bytes as they arrive.
class ReplyParser {
 public:
  ReplyParser();
  ~ReplyParser();

  // Starts on a new reply. The reply to HEAD has no body, whatever its headers say.
  void expect_reply_to(std::string_view method);
  // Returns whether the reply is now whole, or has failed.
  bool feed(std::string_view bytes);
  void feed_end_of_stream();

  bool has_begun() const;
  // Whether another request may follow on the same connection.
  bool allows_reuse() const;
  Response take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rook::http
