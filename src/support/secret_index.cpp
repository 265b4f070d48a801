#include "secret_index.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "rook/support/secrets.h"

namespace rook {
namespace {

// A polynomial hash, so that the hash of any part of a text follows from those of two prefixes.
constexpr std::uint64_t hash_base = 0x9e3779b97f4a7c15;
constexpr int opening_bits = 20;
constexpr std::size_t opening_words = (std::size_t{1} << opening_bits) / 64;
constexpr std::size_t hashes_with_all_pieces = 16'384;
constexpr std::array<std::size_t, 3> piece_lengths{10, 14, 20};

// A form has "+" for a space.
std::uint64_t extend_hash(std::uint64_t hash, char byte) {
  return hash * hash_base + static_cast<unsigned char>(byte == '+' ? ' ' : byte) + 1;
}

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0;
  for (const char byte : text) {
    hash = extend_hash(hash, byte);
  }
  return hash;
}

constexpr std::uint64_t power_of_base(std::size_t exponent) {
  std::uint64_t power = 1;
  while (exponent-- > 0) {
    power *= hash_base;
  }
  return power;
}

std::size_t opening_slot(std::uint64_t hash) {
  return hash * hash_base >> (64 - opening_bits);
}

// Words, addresses and dates seldom go from letters to digits or to capitals three times.
bool looks_random(std::string_view text) {
  int changes = 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const auto one = static_cast<unsigned char>(text[at - 1]);
    const auto next = static_cast<unsigned char>(text[at]);
    if (std::isalnum(one) == 0 || std::isalnum(next) == 0) continue;
    const bool starts_capital = std::islower(one) != 0 && std::isupper(next) != 0;
    if (starts_capital || (std::isdigit(one) == 0) != (std::isdigit(next) == 0)) ++changes;
  }
  return changes >= 3;
}

// The shortest piece that tells of its secret, of those that `cut` gives; empty if there is none.
template <typename Cut>
std::string_view telling_piece(std::size_t room, Cut cut) {
  for (const std::size_t length : piece_lengths) {
    if (length > room) break;
    if (length == piece_lengths.back() || looks_random(cut(length))) return cut(length);
  }
  return {};
}

bool is_part_of_token(unsigned char symbol) {
  return std::isalnum(symbol) != 0 || symbol == '-' || symbol == '_' || symbol == '+' ||
         symbol == '/' || symbol == '.';
}

// Adds the pieces that no whole secret holds, each with the rest of its word. Both are in order.
void add_words_of(const std::vector<ByteRange>& pieces, std::string_view text,
                  std::vector<ByteRange>& found) {
  const std::size_t wholes = found.size();
  std::size_t next_whole = 0;
  std::size_t hidden_until = 0;
  for (auto [begin, end] : pieces) {
    for (; next_whole < wholes && found[next_whole].begin <= begin; ++next_whole) {
      hidden_until = std::max(hidden_until, found[next_whole].end);
    }
    if (end <= hidden_until) continue;
    while (begin > hidden_until && is_part_of_token(text[begin - 1])) {
      --begin;
    }
    while (end < text.size() && is_part_of_token(text[end])) {
      ++end;
    }
    found.push_back({begin, end});
    hidden_until = end;
  }
}

}  // namespace

void SecretIndex::add(std::string_view secret) {
  const std::size_t size = secret.size();
  keep(secret, Kind::whole);
  const auto ending = [&](std::size_t length) { return secret.substr(size - length); };
  keep(telling_piece(size - 1, ending), Kind::piece);
  const std::size_t starts = hashes_.size() < hashes_with_all_pieces ? size : 1;
  for (std::size_t start = 0; start < starts; ++start) {
    const auto from_start = [&](std::size_t length) { return secret.substr(start, length); };
    keep(telling_piece(size - start, from_start), Kind::piece);
  }
}

void SecretIndex::keep(std::string_view text, Kind kind) {
  if (text.empty()) return;
  hashes_.push_back(kind == Kind::whole ? hash_text(text) : ~hash_text(text));
  if (!powers_.contains(text.size())) powers_[text.size()] = power_of_base(text.size());
  const std::size_t slot = opening_slot(hash_text(text.substr(0, Secrets::min_length)));
  openings_.resize(opening_words);
  openings_[slot / 64] |= std::uint64_t{1} << slot % 64;
}

bool SecretIndex::holds(std::uint64_t hash, Kind kind) const {
  return std::binary_search(hashes_.begin(), hashes_.end(), kind == Kind::whole ? hash : ~hash);
}

void SecretIndex::add_all(const SecretIndex& other) {
  hashes_.insert(hashes_.end(), other.hashes_.begin(), other.hashes_.end());
  powers_.insert(other.powers_.begin(), other.powers_.end());
  openings_.resize(std::max(openings_.size(), other.openings_.size()));
  for (std::size_t word = 0; word < other.openings_.size(); ++word) {
    openings_[word] |= other.openings_[word];
  }
}

void SecretIndex::sort() {
  if (sorted_count_ == hashes_.size()) return;
  const auto added = hashes_.begin() + static_cast<std::ptrdiff_t>(sorted_count_);
  std::sort(added, hashes_.end());
  std::inplace_merge(hashes_.begin(), added, hashes_.end());
  hashes_.erase(std::unique(hashes_.begin(), hashes_.end()), hashes_.end());
  sorted_count_ = hashes_.size();
}

std::vector<ByteRange> SecretIndex::find_in(std::string_view text) const {
  std::vector<std::uint64_t> prefixes(text.size() + 1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    prefixes[at + 1] = extend_hash(prefixes[at], text[at]);
  }
  constexpr std::uint64_t opening_power = power_of_base(Secrets::min_length);
  std::vector<ByteRange> wholes;
  std::vector<ByteRange> pieces;
  for (std::size_t at = 0; at + Secrets::min_length <= text.size(); ++at) {
    const std::size_t slot =
        opening_slot(prefixes[at + Secrets::min_length] - prefixes[at] * opening_power);
    if ((openings_[slot / 64] >> slot % 64 & 1) == 0) continue;
    for (const auto& [length, power] : powers_) {
      if (at + length > text.size()) break;
      const std::uint64_t hash = prefixes[at + length] - prefixes[at] * power;
      if (holds(hash, Kind::whole)) wholes.push_back({at, at + length});
      if (length <= piece_lengths.back() && holds(hash, Kind::piece)) {
        pieces.push_back({at, at + length});
      }
    }
  }
  add_words_of(pieces, text, wholes);
  return wholes;
}

}  // namespace rook
