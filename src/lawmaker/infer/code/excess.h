#pragma once

#include <string>
#include <vector>

#include "infer/code/code.h"

namespace rook::lawmaker::infer {

// One of the things that a side of a comparison adds up.
struct Term {
  std::vector<Access> accesses;
  bool constant = false;
  bool scaled = false;  // It multiplies or divides.

  // How it reads the value with this key, if that is all it does.
  const Access* reads(const std::string& key) const;
};

// A guard that refuses when the sum of `over` passes the sum of `under`, with what is subtracted
// moved to the other side: `amount > paid - refunded` has `amount` and `refunded` over `paid`.
// Zeros are left out.
struct Excess {
  std::vector<Term> over;
  std::vector<Term> under;
};

// As written, and then with variables and small functions replaced by what they stand for. None for
// a guard that orders nothing.
std::vector<Excess> excesses_of(const Guard& guard, const Code& code);

// Whether the access reads the request, as `body.amount` does.
bool reads_request(const Access& access);

}  // namespace rook::lawmaker::infer
