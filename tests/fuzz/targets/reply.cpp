#include "reply_parser.h"
#include "targets.h"

namespace rook::fuzz {
namespace {

// As a connection reads it, if the bytes come so many at a time and the app then hangs up.
http::Response read_in_parts(http::ReplyParser& parser, std::string_view method,
                             std::string_view bytes, std::size_t part_bytes) {
  parser.expect_reply_to(method);
  for (std::size_t offset = 0; offset < bytes.size(); offset += part_bytes) {
    if (parser.feed(bytes.substr(offset, part_bytes))) return parser.take();
  }
  parser.feed_end_of_stream();
  return parser.take();
}

bool is_same_reply(const http::Response& left, const http::Response& right) {
  return left.failure == right.failure && left.status == right.status &&
         left.headers == right.headers && left.body == right.body;
}

}  // namespace

void try_reply(std::string_view input) {
  http::ReplyParser parser;  // Shared, since one reply must leave nothing behind for the next.
  for (const std::string_view method : {"GET", "HEAD"}) {
    const http::Response whole = read_in_parts(parser, method, input, input.size());
    require(method != "HEAD" || whole.body.empty(), "the reply to HEAD has no body");
    require(whole.failure == http::Failure::none || whole.status == 0, "a failure has no status");
    for (const std::size_t part_bytes : {1, 2, 7, 64}) {
      require(is_same_reply(read_in_parts(parser, method, input, part_bytes), whole),
              "a reply is the same however its bytes are split");
    }
  }
}

}  // namespace rook::fuzz
