#pragma once

#include <chrono>
#include <thread>

namespace rook::test {

// Waits for something that another process is about to do. The limit only ends a failing test.
template <typename Condition>
bool eventually(Condition holds) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace rook::test
