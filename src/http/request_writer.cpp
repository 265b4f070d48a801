#include "request_writer.h"

#include <fmt/format.h>

#include "ascii.h"

namespace rook::http {
namespace {

// Callers refuse line breaks. Should one get here, it still cannot start a header or a request.
void append_on_one_line(std::string& bytes, std::string_view text) {
  bytes += text;
  const auto breaks_line = [](char byte) { return byte == '\r' || byte == '\n'; };
  std::replace_if(bytes.end() - std::ssize(text), bytes.end(), breaks_line, ' ');
}

void append_header(std::string& bytes, std::string_view name, std::string_view value) {
  append_on_one_line(bytes, name);
  bytes += ": ";
  append_on_one_line(bytes, value);
  bytes += "\r\n";
}

bool has_header(const Request& request, std::string_view name) {
  return std::ranges::any_of(
      request.headers, [&](const auto& header) { return equal_ignoring_case(header.first, name); });
}

// Only the client may say where the body ends.
bool is_framing(std::string_view name) {
  return equal_ignoring_case(name, "content-length") ||
         equal_ignoring_case(name, "transfer-encoding");
}

bool expects_body(std::string_view method) {
  return method == "POST" || method == "PUT" || method == "PATCH";
}

}  // namespace

RequestWriter::RequestWriter(const Endpoint& endpoint, bool keep_alive)
    : defaults_{{"Host", fmt::format("{}:{}", endpoint.host, endpoint.port)},
                {"User-Agent", "rook"},
                {"Accept", "*/*"}},
      keep_alive_(keep_alive) {
  if (!keep_alive) defaults_.emplace_back("Connection", "close");
}

void RequestWriter::write(const Request& request, std::string& bytes) const {
  bytes.clear();
  append_on_one_line(bytes, request.method);
  bytes += ' ';
  append_on_one_line(bytes, request.target);
  bytes += " HTTP/1.1\r\n";
  for (const auto& [name, value] : defaults_) {
    if (!has_header(request, name)) append_header(bytes, name, value);
  }
  for (const auto& [name, value] : request.headers) {
    if (!is_framing(name)) append_header(bytes, name, value);
  }
  if (!request.body.empty() || expects_body(request.method)) {
    append_header(bytes, "Content-Length", std::to_string(request.body.size()));
  }
  bytes += "\r\n";
  bytes += request.body;
}

}  // namespace rook::http
