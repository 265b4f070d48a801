#include "wire/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "rook/support/platform.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::server {

void Channel::send(const Value& message) const {
  const std::string line = to_valid_utf8(to_json(message)) + "\n";
  for (std::string_view rest = line; !rest.empty();) {
    const auto sent = platform::send_bytes(socket_.get(), rest);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::optional<Fields> Channel::receive(std::chrono::milliseconds patience) {
  auto end = unread_.find('\n');
  while (end == std::string::npos) {
    pollfd input{.fd = socket_.get(), .events = POLLIN};
    if (is_closed_ || ::poll(&input, 1, static_cast<int>(patience.count())) <= 0) {
      return std::nullopt;
    }
    std::array<char, 16 << 10> buffer;
    const auto size = ::read(socket_.get(), buffer.data(), buffer.size());
    is_closed_ = size <= 0;
    const std::size_t searched = unread_.size();
    if (size > 0) unread_.append(buffer.data(), static_cast<std::size_t>(size));
    end = unread_.find('\n', searched);
  }
  const std::string line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return Fields::parse(line);
}

}  // namespace rook::server
