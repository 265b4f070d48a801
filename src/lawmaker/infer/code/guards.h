#pragma once

#include <cstdint>
#include <vector>

#include "infer/code/listing.h"

namespace rook::lawmaker::infer {

// One comparison on which the code refuses a request.
struct Guard {
  // It refuses when `left` is so, compared with `right`.
  enum class Test : std::uint8_t { above, at_least, equal, unequal, among, outside, set, unset };

  const Statement* statement = nullptr;
  Test test = Test::set;
  Tokens left;
  Tokens right;
  // What else about the request or the data must hold for it to refuse.
  std::vector<Tokens> provisos;
  // It applies only under some setting of the app, so the app may not do what it says.
  bool switchable = false;
  // The handler's own statement that leads to it.
  const Statement* via = nullptr;

  bool is_ordering() const { return test == Test::above || test == Test::at_least; }
};

// Reads `if x: raise`, `if (x) return res.status(409)`, `require(x, 409)` and the like. The blocks
// around the statement count as provisos, as far as they start after `first_line`.
std::vector<Guard> guards_in(const Statement& statement, int first_line);

// The guards that would refuse whatever is not so, as for a constraint in a database.
std::vector<Guard> guards_demanding(Tokens condition, const Statement& statement);

// Whether the statement runs only under some setting of the app.
bool is_switchable(const Statement& statement);

// The condition of an `if`; empty for another statement.
Tokens condition_of(const Statement& statement);

}  // namespace rook::lawmaker::infer
