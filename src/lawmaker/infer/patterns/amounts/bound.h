#pragma once

#include "infer/patterns/patterns.h"

namespace rook::lawmaker::infer {

// One field of an entity is never above another; or, with no part, a field is never negative.
struct Bound {
  const Shape* shape = nullptr;
  const Field* part = nullptr;
  const Field* whole = nullptr;
};

// How two names stand to each other.
enum class Kinship : std::uint8_t {
  none,
  capacity,  // `sold` and `capacity`: the whole may be cut while the part stands.
  payment,   // `paid` and `total`: some apps take more than is due.
  reversal,  // `refunded` and `paid`: no app gives back more than it got.
};

Kinship kinship_of(const Phrase& part, const Phrase& whole);

// A sentence that sets a limit, split where it says "up to" or "never more than".
struct Limiting {
  Phrase limited;
  Phrase limit;
};

std::optional<Limiting> read_limit(const Sentence& sentence);

// Whether the guard compares something with this field alone, and not with it plus an allowance.
bool is_capped_by(const Excess& excess, const Shape& shape, const Field& whole,
                  const Knowledge& knowledge);

// What says that the bound always holds.
Grounds general_grounds(const Bound& bound, const Knowledge& knowledge);
// What says that this action keeps to it.
Grounds grounds_in(const Behaviour& behaviour, const Bound& bound, const Knowledge& knowledge);
// The line by which an action with no guard at all sells stock, spends savings, fills a capacity or
// gives back what was paid.
Grounds unguarded_grounds(const Behaviour& behaviour, const Bound& bound,
                          const Knowledge& knowledge);

// Whether anything says that it may be passed: an overdraft, a back order, overbooking.
bool is_waived(const Bound& bound, const Knowledge& knowledge);

}  // namespace rook::lawmaker::infer
