#include "rook/http/message.h"

#include <algorithm>

namespace rook::http {

std::string_view describe(Failure failure) {
  switch (failure) {
    case Failure::none:
      return "was answered";
    case Failure::unreachable:
      return "could not connect";
    case Failure::no_local_port:
      return "could not be sent, as this machine is out of ports or file descriptors";
    case Failure::closed_on_reuse:
      return "got no reply, as the app closed a connection that had been kept open";
    case Failure::closed:
      return "got no whole reply before the app closed the connection";
    case Failure::timed_out:
      return "got no reply in time";
    case Failure::malformed:
      return "got a reply that is not valid HTTP";
    case Failure::too_large:
      return "got a reply of more than 16 MB";
    case Failure::endless:
      return "got a reply that does not end";
    case Failure::long_headers:
      return "got a reply with more than 80 KB of headers";
  }
  return {};
}

std::string Response::header(std::string_view name) const {
  const auto found = std::ranges::find(headers, name, &Headers::value_type::first);
  return found == headers.end() ? std::string() : found->second;
}

}  // namespace rook::http
