#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/value/number.h"

// Names and sentences as words, whatever their style: `onHand`, `on_hand` and "on hand" are alike.
namespace rook::lawmaker::infer {

// In lower case. "can't" and "cannot" give "can" and "not".
std::vector<std::string> split_words(std::string_view text);
// What the spellings of one name share: `getOnHand` and `on_hand` give "onhand".
std::string key_of(std::string_view name);
// "on hand".
std::string spoken(std::string_view name);
// "on-hand".
std::string slug(std::string_view name);
// "an order", "a card".
std::string with_article(std::string_view name);
std::string capitalised(std::string text);
// "a, b or c".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction);

// Entries are separated by spaces, and the words of one entry by underscores. An entry stands for
// all its inflections.
class Vocabulary {
 public:
  explicit Vocabulary(std::string_view entries) : text_(entries) {}

  // Worked out at first use, since most runs of rook propose no rules.
  const std::vector<std::vector<std::string>>& entries() const;

 private:
  std::string text_;
  mutable std::once_flag parsed_;
  mutable std::vector<std::vector<std::string>> entries_;
};

class Phrase {
 public:
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  Phrase() = default;
  explicit Phrase(std::string_view text);

  std::size_t size() const { return words_.size(); }
  const std::vector<std::string>& words() const { return words_; }

  // The earliest entry, and of those the longest.
  std::optional<Span> find(const Vocabulary& vocabulary) const;
  bool has(const Vocabulary& vocabulary) const { return find(vocabulary).has_value(); }
  bool starts_with(const Vocabulary& vocabulary) const;
  bool ends_with(const Vocabulary& vocabulary) const;
  // Where the name stands, word for word and not inflected.
  std::optional<Span> find_exact(const Phrase& name) const;
  // Whether it has every telling word of the name: "refunds" mentions `refunded_total`.
  bool mentions(const Phrase& name) const;
  // Whether it is a name such as `amount` or `total`, with no telling word.
  bool is_generic() const;
  // The number that its first word spells, in digits or letters.
  std::optional<Number> leading_number() const;

  // At most `count` words that end before, or start at, a position.
  Phrase before(std::size_t position, std::size_t count = std::string::npos) const;
  Phrase from(std::size_t position, std::size_t count = std::string::npos) const;

 private:
  bool matches_at(std::size_t position, const std::vector<std::string>& entry) const;

  std::vector<std::string> words_;
  std::vector<std::string> stems_;
};

}  // namespace rook::lawmaker::infer
