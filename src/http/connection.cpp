#include "connection.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "socket.h"

namespace rook::http {
namespace {

// Servers close idle connections after two seconds or more. One that did so just as a request was
// on its way would seem to have failed it.
constexpr std::chrono::seconds max_idle(1);

bool should_try_again() {
  return errno == EAGAIN || errno == EINTR;
}

bool is_quiet(const Descriptor& socket) {
  char byte = 0;
  return ::recv(socket.get(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) < 0 && errno == EAGAIN;
}

}  // namespace

bool Connection::check_for_reuse(Clock::time_point now) {
  if (is_open() && (under_way_ || now - idle_since_ > max_idle || !is_quiet(socket_))) close();
  return is_open();
}

void Connection::close() {
  socket_.close();
  proven_ = false;
}

void Connection::begin(const Request& request, const RequestWriter& writer,
                       const Endpoint& endpoint, Clock::time_point deadline) {
  writer.write(request, request_);
  keep_alive_ = writer.keeps_alive();
  sent_ = 0;
  held_bytes_ = 0;
  parser_.expect_reply_to(request.method);
  outcome_.reset();
  under_way_ = true;
  if (is_open()) return;

  auto dialled = dial(endpoint, deadline);
  socket_ = std::move(dialled.socket);
  if (!is_open()) finish({.failure = dialled.failure});
}

Response Connection::take_response() {
  return std::move(*outcome_);
}

void Connection::write() {
  if (!wants_to_write()) return;
  const std::string_view due(request_.data() + sent_, request_.size() - held_bytes_ - sent_);
  const auto size = platform::send_bytes(socket_.get(), due, platform::Blocking::no);
  if (size >= 0) {
    sent_ += static_cast<std::size_t>(size);
  } else if (!should_try_again()) {
    // The app may have answered before it closed; reading will tell.
    sent_ = request_.size();
    keep_alive_ = false;
  }
}

void Connection::wait_and_read() {
  throw_if_interrupted();
  read(0);
}

pollfd Connection::interest() const {
  return {.fd = is_finished() ? -1 : socket_.get(),
          .events = static_cast<short>(wants_to_write() ? POLLIN | POLLOUT : POLLIN)};
}

void Connection::handle(const pollfd& polled) {
  if ((polled.revents & ~POLLOUT) != 0) read(MSG_DONTWAIT);
  if ((polled.revents & POLLOUT) != 0) write();
}

void Connection::expire() {
  while (!is_finished()) {
    if (!read(MSG_DONTWAIT)) finish({.failure = Failure::timed_out});
  }
}

bool Connection::read(int flags) {
  std::array<char, 32768> buffer;
  const auto size = ::recv(socket_.get(), buffer.data(), buffer.size(), flags);
  if (size < 0 && should_try_again()) return false;

  if (size > 0) {
    if (parser_.feed({buffer.data(), static_cast<std::size_t>(size)})) {
      finish(parser_.take());
    } else {
      platform::acknowledge_now(socket_);
    }
  } else if (proven_ && !parser_.has_begun()) {
    finish({.failure = Failure::closed_on_reuse});
  } else {
    parser_.feed_end_of_stream();
    finish(parser_.take());
  }
  return true;
}

void Connection::finish(Response response) {
  // After an early reply the app would take the next request for the rest of this one.
  if (keep_alive_ && parser_.allows_reuse() && sent_ == request_.size()) {
    proven_ = true;
    idle_since_ = Clock::now();
  } else {
    close();
  }
  under_way_ = false;
  outcome_ = std::move(response);
}

}  // namespace rook::http
