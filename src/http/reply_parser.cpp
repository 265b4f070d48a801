#include "reply_parser.h"

#include <http_parser.h>

#include "ascii.h"
#include "decompress.h"
#include "rook/support/text.h"

namespace rook::http {
namespace {

constexpr std::size_t max_body_bytes = 16 << 20;
// A reply that is only large has ended long before this.
constexpr std::size_t endless_bytes = 256 << 20;
constexpr std::size_t usual_header_count = 8;

// What http-parser's callbacks return.
constexpr int go_on = 0;
constexpr int skip_body = 1;
constexpr int abort_parsing = -1;

struct PartialReply {
  Response response;
  bool answers_head = false;
  bool in_header_name = false;
  bool whole = false;
  bool is_oversized = false;
  bool keep_alive = false;
  std::size_t received_bytes = 0;
};

PartialReply& reply_of(http_parser* parser) {
  return *static_cast<PartialReply*>(parser->data);
}

bool is_interim(int status) {
  return status / 100 == 1 && status != HTTP_STATUS_SWITCHING_PROTOCOLS;
}

int on_header_name(http_parser* parser, const char* text, std::size_t size) {
  auto& reply = reply_of(parser);
  if (!std::exchange(reply.in_header_name, true)) reply.response.headers.emplace_back();
  reply.response.headers.back().first.append(text, size);
  return go_on;
}

int on_header_value(http_parser* parser, const char* text, std::size_t size) {
  auto& reply = reply_of(parser);
  reply.in_header_name = false;
  reply.response.headers.back().second.append(text, size);
  return go_on;
}

int on_headers_complete(http_parser* parser) {
  auto& reply = reply_of(parser);
  const auto status = static_cast<int>(parser->status_code);
  reply.response.status = status;
  if (reply.answers_head || status / 100 == 1 || status == HTTP_STATUS_NO_CONTENT ||
      status == HTTP_STATUS_NOT_MODIFIED) {
    return skip_body;
  }
  if ((parser->flags & F_CONTENTLENGTH) != 0 && parser->content_length > max_body_bytes) {
    reply.response.failure = Failure::too_large;
    return abort_parsing;
  }
  return go_on;
}

// Reads on past the limit, keeping nothing, to tell a large body from an endless one.
int on_body(http_parser* parser, const char* bytes, std::size_t size) {
  auto& reply = reply_of(parser);
  std::string& body = reply.response.body;
  if (body.size() + size > max_body_bytes) reply.is_oversized = true;
  if (!reply.is_oversized) body.append(bytes, size);
  return go_on;
}

int on_message_complete(http_parser* parser) {
  auto& reply = reply_of(parser);
  if (is_interim(reply.response.status)) {
    reply.response.headers.clear();
    return go_on;
  }
  reply.whole = true;
  if (reply.is_oversized) reply.response.failure = Failure::too_large;
  reply.keep_alive = http_should_keep_alive(parser) != 0 &&
                     reply.response.status != HTTP_STATUS_SWITCHING_PROTOCOLS;
  http_parser_pause(parser, 1);
  return go_on;
}

constexpr http_parser_settings callbacks{.on_header_field = on_header_name,
                                         .on_header_value = on_header_value,
                                         .on_headers_complete = on_headers_complete,
                                         .on_body = on_body,
                                         .on_message_complete = on_message_complete};

bool is_compressed(const Headers::value_type& header) {
  const auto& [name, value] = header;
  return name == std::string_view("content-encoding") &&
         (equal_ignoring_case(value, "gzip") || equal_ignoring_case(value, "x-gzip") ||
          equal_ignoring_case(value, "deflate"));
}

}  // namespace

struct ReplyParser::State {
  http_parser parser{};
  PartialReply reply;
};

ReplyParser::ReplyParser() : state_(std::make_unique<State>()) {}

ReplyParser::~ReplyParser() = default;

void ReplyParser::expect_reply_to(std::string_view method) {
  auto& [parser, reply] = *state_;
  reply = {.answers_head = method == "HEAD"};
  reply.response.headers.reserve(usual_header_count);
  http_parser_init(&parser, HTTP_RESPONSE);
  parser.data = &reply;
}

bool ReplyParser::feed(std::string_view bytes) {
  auto& [parser, reply] = *state_;
  reply.received_bytes += bytes.size();
  const auto parsed = http_parser_execute(&parser, &callbacks, bytes.data(), bytes.size());
  if (reply.whole) {
    if (parsed != bytes.size()) reply.keep_alive = false;
    return true;
  }
  auto& failure = reply.response.failure;
  if (reply.received_bytes > endless_bytes) failure = Failure::endless;
  if (parser.http_errno == HPE_HEADER_OVERFLOW) failure = Failure::long_headers;
  if (failure == Failure::none && parser.http_errno != HPE_OK) failure = Failure::malformed;
  return failure != Failure::none;
}

void ReplyParser::feed_end_of_stream() {
  auto& [parser, reply] = *state_;
  http_parser_execute(&parser, &callbacks, nullptr, 0);
  reply.keep_alive = false;
  if (!reply.whole) reply.response.failure = Failure::closed;
}

bool ReplyParser::has_begun() const {
  return state_->reply.received_bytes > 0;
}

bool ReplyParser::allows_reuse() const {
  return state_->reply.keep_alive;
}

Response ReplyParser::take() {
  Response response = std::move(state_->reply.response);
  for (auto& [name, value] : response.headers) {
    name = lower_ascii(std::move(name));
    value.resize(value.find_last_not_of(" \t") + 1);
  }
  if (response.failure == Failure::none && !response.body.empty() &&
      std::ranges::any_of(response.headers, is_compressed)) {
    response.failure = decompress(response.body, max_body_bytes);
  }
  if (response.failure != Failure::none) return {.failure = response.failure};
  return response;
}

}  // namespace rook::http
