#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rook/support/splitting.h"

namespace rook::mapper {

using Words = std::vector<std::string>;
// Lower-case singular words with spaces between them: "price cost fee".
using Vocabulary = std::string_view;

// The ASCII words of a name or a sentence, in lower case: "orderID" gives "order" and "id".
Words words_of(std::string_view text);
// The same, each in the singular.
Words stems_of(std::string_view text);
std::string joined(const Words& words);
std::string snake_case(std::string_view text);
std::string singular(std::string word);
// The same for all spellings of a thing's name: "gift_card" for "giftCards" and "gift-card".
std::string noun_of(std::string_view text);
bool is_plural(std::string_view text);

// Two neighbours also count as one word, so "signup" is found in "sign up".
bool has_any(const Words& stems, Vocabulary vocabulary);
bool mentions(std::string_view text, Vocabulary vocabulary);

// Hands out identifiers that the model may use, each once.
class Names {
 public:
  // `wanted` in snake case, with a number after it if it is taken.
  std::string claim(std::string_view wanted);
  bool is_taken(const std::string& name) const { return taken_.contains(name); }

 private:
  std::set<std::string> taken_;
};

// "{{ expression }}"
std::string template_of(std::string_view expression);
// The expression that gives the same text as a template of rook's own making.
std::string expression_of(std::string_view text_template);

}  // namespace rook::mapper
