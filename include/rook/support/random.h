#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace rook {

// A seeded generator with its own distributions, since the standard library's differ between
// platforms and a seed must mean the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

  std::uint64_t next();
  // Uniform in [0, bound). `bound` must not be 0.
  std::size_t below(std::size_t bound);
  // Uniform in [0, 1).
  double fraction();
  bool chance(double probability) { return fraction() < probability; }
  // An index, in proportion to its weight. One weight must be positive.
  std::size_t weighted(std::span<const double> weights);

  template <typename Container>
  const auto& pick(const Container& items) {
    return items[below(items.size())];
  }

 private:
  std::uint64_t state_;
};

// Differs on every call and in every process.
std::uint64_t unpredictable_seed();

}  // namespace rook
