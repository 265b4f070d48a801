#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace rook {

// Remembers secrets so that they can be taken out of text. Safe to share between threads.
//
// A long search signs up hundreds of thousands of actors, and the app may echo any of their tokens
// later, so only a hash of each is kept.
class Secrets {
 public:
  static constexpr std::size_t min_length = 6;
  static constexpr std::string_view mask = "[secret]";

  // Ignores text shorter than min_length, which would match by accident.
  void add(std::string_view secret);
  void add_all(const Secrets& other);
  std::string redact(std::string_view text) const;

 private:
  mutable std::mutex mutex_;
  mutable std::deque<std::uint64_t> hashes_;
  mutable bool sorted_ = true;
  std::set<std::size_t, std::greater<>> lengths_;
};

}  // namespace rook
