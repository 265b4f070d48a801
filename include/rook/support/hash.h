#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rook {

// "sha256:" and 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

// A quick 64-bit hash that is the same on every platform.
class Hash {
 public:
  constexpr Hash& add(std::uint64_t number) {
    state_ = (state_ ^ number) + 0x9e3779b97f4a7c15;
    state_ = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
    state_ = (state_ ^ (state_ >> 27)) * 0x94d049bb133111eb;
    state_ ^= state_ >> 31;
    return *this;
  }

  constexpr Hash& add(std::string_view text) {
    std::uint64_t folded = 0xcbf29ce484222325;
    for (const char byte : text) {
      folded = (folded ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return add(folded);
  }

  constexpr std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

template <typename... Parts>
constexpr std::uint64_t hash_of(const Parts&... parts) {
  Hash hash;
  (hash.add(parts), ...);
  return hash.value();
}

}  // namespace rook
