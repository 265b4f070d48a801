#pragma once

#include <cstddef>

namespace rook::agent {

// As the back end reports it. What it leaves out is zero.
struct Cost {
  std::size_t input_tokens = 0;
  std::size_t output_tokens = 0;
  double dollars = 0;
  double bobcoins = 0;

  Cost& operator+=(const Cost& other) {
    input_tokens += other.input_tokens;
    output_tokens += other.output_tokens;
    dollars += other.dollars;
    bobcoins += other.bobcoins;
    return *this;
  }
};

}  // namespace rook::agent
