#pragma once

#include <string>
#include <string_view>

#include "token.h"

namespace rook::regression {

// What reading Python and reading JavaScript have in common.
class Reader {
 public:
  Reader(std::string_view code, std::string_view keywords) : rest_(code), keywords_(keywords) {}

  Tokens tokens;

  std::string_view rest() const { return rest_; }
  bool at_word() const;
  // Takes it if it comes next.
  bool take(std::string_view start);
  std::string_view take_count(std::size_t count);
  // Up to `end`, or else all that is left.
  std::string_view take_until(std::string_view end);
  std::string_view take_word();
  // What follows an opening quote, to the closing one. Quotes inside lose their backslash.
  std::string take_quoted(std::string_view quote);

  void add_word(std::string_view word);
  // A bracket, or the longest operator that comes next.
  void add_punctuation();

 private:
  std::string take_escape();

  std::string_view rest_;
  std::string_view keywords_;
};

}  // namespace rook::regression
