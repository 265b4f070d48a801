#include "rook/support/secrets.h"

#include <algorithm>
#include <vector>

namespace rook {
namespace {

// A polynomial hash, so that the hash of any part of a text follows from those of two prefixes.
constexpr std::uint64_t base = 0x9e3779b97f4a7c15;

std::uint64_t extend(std::uint64_t hash, char byte) {
  return hash * base + static_cast<unsigned char>(byte) + 1;
}

}  // namespace

void Secrets::add(std::string_view secret) {
  if (secret.size() < min_length) return;
  std::uint64_t hash = 0;
  for (const char byte : secret) {
    hash = extend(hash, byte);
  }
  const std::lock_guard lock(mutex_);
  hashes_.push_back(hash);
  lengths_.insert(secret.size());
  sorted_ = false;
}

void Secrets::add_all(const Secrets& other) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  hashes_.insert(hashes_.end(), other.hashes_.begin(), other.hashes_.end());
  lengths_.insert(other.lengths_.begin(), other.lengths_.end());
  sorted_ = false;
}

std::string Secrets::redact(std::string_view text) const {
  if (text.size() < min_length) return std::string(text);
  const std::lock_guard lock(mutex_);
  if (!sorted_) {
    std::ranges::sort(hashes_);
    hashes_.erase(std::unique(hashes_.begin(), hashes_.end()), hashes_.end());
    sorted_ = true;
  }

  std::vector<std::uint64_t> prefixes{0};
  std::vector<std::uint64_t> powers{1};
  for (const char byte : text) {
    prefixes.push_back(extend(prefixes.back(), byte));
    powers.push_back(powers.back() * base);
  }
  const auto longest_secret_at = [&](std::size_t start) -> std::size_t {
    for (const auto length : lengths_) {
      if (start + length > text.size()) continue;
      const auto hash = prefixes[start + length] - prefixes[start] * powers[length];
      if (std::ranges::binary_search(hashes_, hash)) return length;
    }
    return 0;
  };

  std::string redacted;
  std::size_t hidden_until = 0;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const auto length = longest_secret_at(offset);
    if (offset >= hidden_until) redacted += length > 0 ? mask : text.substr(offset, 1);
    hidden_until = std::max(hidden_until, offset + length);
  }
  return redacted;
}

}  // namespace rook
