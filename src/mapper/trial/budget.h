#pragma once

// The part of the trial's budget at which each stage stops, so that in a huge app the later ones
// still have some.
namespace rook::mapper::trial::budget {

inline constexpr double for_actions = 0.55;
inline constexpr double for_states = 0.7;
inline constexpr double for_rehearsal = 0.88;

}  // namespace rook::mapper::trial::budget
