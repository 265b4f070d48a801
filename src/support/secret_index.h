#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "disguises.h"

namespace rook {

// Finds secrets, and pieces of them that are too long to be there by chance.
//
// A long search signs up hundreds of thousands of actors, and the app may echo any of their tokens
// later, so only hashes are kept: of each secret, and of its first and last piece. The earliest
// secrets, which include those that the user gave, have all their pieces kept.
class SecretIndex {
 public:
  // Of at least Secrets::min_length bytes.
  void add(std::string_view secret);
  void add_all(const SecretIndex& other);
  bool empty() const { return hashes_.empty(); }

  // Comes between adding and finding.
  void sort();
  // The index must not be empty. With a piece goes the rest of the word that it is in.
  std::vector<ByteRange> find_in(std::string_view text) const;

 private:
  enum class Kind : std::uint8_t { whole, piece };

  void keep(std::string_view text, Kind kind);
  bool holds(std::uint64_t hash, Kind kind) const;

  std::deque<std::uint64_t> hashes_;
  std::size_t sorted_count_ = 0;
  std::map<std::size_t, std::uint64_t> powers_;  // Of the hash's base, for each length kept.
  // A bit for the first bytes of each, which rules out most places in a text at once.
  std::vector<std::uint64_t> openings_;
};

}  // namespace rook
