#include "rook/support/random.h"

#include <numeric>
#include <random>

#include "rook/support/hash.h"

namespace rook {

Random::Random(std::uint64_t seed, std::uint64_t stream) : state_(hash_of(seed, stream)) {}

std::uint64_t Random::next() {
  state_ += 0x9e3779b97f4a7c15;
  return hash_of(state_);
}

std::size_t Random::below(std::size_t bound) {
  return static_cast<std::size_t>(next() % bound);
}

double Random::fraction() {
  return static_cast<double>(next() >> 11) * 0x1p-53;
}

std::size_t Random::weighted(std::span<const double> weights) {
  double remaining = fraction() * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t chosen = 0;
  for (std::size_t index = 0; index < weights.size() && remaining >= 0; ++index) {
    if (weights[index] > 0) chosen = index;
    remaining -= weights[index];
  }
  return chosen;
}

std::uint64_t unpredictable_seed() {
  std::random_device device;
  return (std::uint64_t{device()} << 32) | device();
}

}  // namespace rook
