#include "group_sender.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "socket.h"

namespace rook::http {
namespace {

using namespace std::chrono_literals;

constexpr auto read_check_interval = 50us;
// After its last read the app needs a moment to get back to waiting.
constexpr auto time_to_settle = 300us;
// Where the kernel does not say whether the app has read.
constexpr auto guessed_time_to_read = 2ms;

// Waits once for any member, and lets those that are ready go on. Returns whether any was.
bool advance(Connections members, Clock::time_point until) {
  std::vector<pollfd> polled;
  polled.reserve(members.size());
  for (const auto& member : members) {
    polled.push_back(member->interest());
  }
  if (!wait_for_events(polled, until)) return false;
  for (std::size_t index = 0; index < members.size(); ++index) {
    members[index]->handle(polled[index]);
  }
  return true;
}

bool may_be_unaccepted(const std::unique_ptr<Connection>& member) {
  return !member->is_finished() && !member->is_proven();
}

// A sleep overshoots by more than a small offset, so the end of the wait is spun.
void wait_precisely(Clock::time_point until) {
  constexpr auto spun = 200us;
  const auto slept = std::chrono::floor<std::chrono::microseconds>(until - Clock::now()) - spun;
  if (slept > 0us) sleep_for(slept);
  while (Clock::now() < until) {
  }
}

void release(Connections members, std::span<const int> offsets_us) {
  const auto offset_of = [&](std::size_t index) {
    return std::chrono::microseconds(index < offsets_us.size() ? offsets_us[index] : 0);
  };
  std::vector<std::size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, offset_of);

  const auto start = Clock::now();
  for (const auto index : order) {
    wait_precisely(start + offset_of(index));
    members[index]->hold_back(0);
    members[index]->write();
  }
}

}  // namespace

void GroupSender::complete(Connections members, std::span<const int> offsets_us,
                           Clock::time_point deadline) {
  if (while_paused_ && offsets_us.empty()) {
    send_all_but(1, members, deadline);
    // Paused while it reads one member, the app would go on with that one and leave the others.
    wait_until_read(members, deadline);
    while_paused_([&] { release(members, {}); });
  } else {
    if (std::ranges::any_of(members, may_be_unaccepted)) {
      send_all_but(2, members, deadline);
      wait_until_read(members, deadline);
    }
    // Nothing waits here. These bytes wake the app and keep it busy while the last ones go out.
    send_all_but(1, members, deadline);
    release(members, offsets_us);
  }
  collect_replies(members, deadline);
}

// If the app stops reading, the rest is sent while replies are collected.
void GroupSender::send_all_but(std::size_t held_bytes, Connections members,
                               Clock::time_point deadline) const {
  for (const auto& member : members) {
    member->hold_back(held_bytes);
    member->write();
  }
  while (std::ranges::any_of(members, &Connection::wants_to_write) && Clock::now() < deadline) {
    if (!advance(members, std::min(deadline, Clock::now() + patience_))) break;
  }
}

// An app that has read from a new connection has accepted it, and started any thread for it.
void GroupSender::wait_until_read(Connections members, Clock::time_point deadline) {
  const auto now = Clock::now();
  // Most of the time is left for the replies.
  const auto give_up = now + std::min(patience_, (deadline - now) / 4);
  for (const auto& member : members) {
    while (!member->is_finished()) {
      const auto unread = member->unread_by_app();
      if (!unread) return sleep_for(guessed_time_to_read);
      if (*unread == 0) break;
      if (Clock::now() >= give_up) {
        patience_ = std::max(patience_ / 2, min_patience);
        return;
      }
      sleep_for(read_check_interval);
    }
  }
  patience_ = max_patience;
  sleep_for(time_to_settle);
}

// A server that serves one connection at a time accepts the next only when the last is closed.
void GroupSender::collect_replies(Connections members, Clock::time_point deadline) const {
  while (!std::ranges::all_of(members, &Connection::is_finished) && Clock::now() < deadline) {
    if (advance(members, std::min(deadline, Clock::now() + patience_))) continue;
    if (std::ranges::none_of(members, may_be_unaccepted)) continue;
    for (const auto& member : members) {
      if (member->is_finished()) member->close();
    }
  }
  for (const auto& member : members) {
    member->expire();
  }
}

}  // namespace rook::http
