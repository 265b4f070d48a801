#include "group.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "socket.h"

namespace rook::http {
namespace {

using namespace std::chrono_literals;

constexpr auto time_to_accept = 2ms;
// How long a member may go unanswered before the others are suspected of being in its way.
constexpr auto stall = 20ms;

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

// If the app stops reading, as one that serves a connection at a time does, the rest is sent later.
void send_all_but_last_bytes(Connections members, Clock::time_point deadline) {
  for (const auto& member : members) {
    member->hold_last_byte(true);
    member->write();
  }
  while (std::ranges::any_of(members, &Connection::wants_to_write) && Clock::now() < deadline) {
    if (!advance(members, std::min(deadline, Clock::now() + stall))) break;
  }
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
    members[index]->hold_last_byte(false);
    members[index]->write();
  }
}

// A server that serves one connection at a time accepts the next only when the last is closed.
void collect_replies(Connections members, Clock::time_point deadline) {
  while (!std::ranges::all_of(members, &Connection::is_finished) && Clock::now() < deadline) {
    if (advance(members, std::min(deadline, Clock::now() + stall))) continue;
    if (std::ranges::none_of(members, may_be_unaccepted)) continue;
    for (const auto& member : members) {
      if (member->is_finished()) member->close();
    }
  }
  for (const auto& member : members) {
    member->expire();
  }
}

}  // namespace

void complete_together(Connections members, std::span<const int> offsets_us,
                       Clock::time_point deadline) {
  send_all_but_last_bytes(members, deadline);
  if (std::ranges::any_of(members, may_be_unaccepted)) sleep_for(time_to_accept);
  release(members, offsets_us);
  collect_replies(members, deadline);
}

}  // namespace rook::http
