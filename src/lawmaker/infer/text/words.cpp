#include "infer/text/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "rook/support/splitting.h"

namespace rook::lawmaker::infer {
namespace {

bool is_digit(char character) {
  return std::isdigit(static_cast<unsigned char>(character)) != 0;
}

bool is_inside_number(std::string_view text, std::size_t at) {
  return at > 0 && at + 1 < text.size() && is_digit(text[at - 1]) && is_digit(text[at + 1]);
}

void end_word(std::vector<std::string>& words, std::string& word) {
  if (word == "cannot") {
    words.insert(words.end(), {"can", "not"});
  } else if (word == "t" && !words.empty() && words.back().ends_with('n')) {
    words.emplace_back("not");
  } else if (!word.empty()) {
    words.push_back(word);
  }
  word.clear();
}

std::string base_form(const std::string& word) {
  static const std::map<std::string, std::string> irregular{{"paid", "pay"},
                                                            {"payment", "pay"},
                                                            {"repaid", "repay"},
                                                            {"sold", "sell"},
                                                            {"spent", "spend"},
                                                            {"held", "hold"},
                                                            {"lent", "lend"},
                                                            {"bought", "buy"},
                                                            {"frozen", "freeze"},
                                                            {"sent", "send"},
                                                            {"used", "use"},
                                                            {"owed", "owe"},
                                                            {"taken", "take"},
                                                            {"withdrawn", "withdraw"},
                                                            {"withdrawal", "withdraw"},
                                                            {"redemption", "redeem"},
                                                            {"reservation", "reserve"},
                                                            {"cancellation", "cancel"},
                                                            {"shipment", "ship"},
                                                            {"renewal", "renew"},
                                                            {"approval", "approve"},
                                                            {"qty", "quantity"},
                                                            {"goes", "go"},
                                                            {"given", "give"}};
  const auto found = irregular.find(word);
  return found == irregular.end() ? word : found->second;
}

std::string singular(std::string word) {
  if (word.size() > 4 && (word.ends_with("ies") || word.ends_with("ied"))) {
    return word.replace(word.size() - 3, 3, "y");
  }
  if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us")) {
    word.pop_back();
  }
  return word;
}

std::string stem(const std::string& inflected) {
  std::string word = base_form(singular(base_form(inflected)));
  // Without its ending this would read as a negation.
  if (word == "note" || word == "noted" || word == "noting") return "note";
  if (word.size() > 5 && word.ends_with("ing")) {
    word.resize(word.size() - 3);
  } else if (word.size() > 4 && word.ends_with("ed") && !word.ends_with("eed")) {
    word.resize(word.size() - 2);
  } else if (word.size() > 3 && word.ends_with('e')) {
    word.pop_back();
  }
  const bool doubled = word.size() > 3 && word.back() == word[word.size() - 2];
  if (doubled && !is_digit(word.back())) word.pop_back();
  return word;
}

std::vector<std::string> stems_of(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), stem);
  return words;
}

// Such a word says what kind of number a field is, and not what it stands for.
bool is_filler(const std::string& word) {
  static const auto fillers =
      stems_of(split_words("total amount count cents minor num number of quantity units sum is"));
  return std::ranges::count(fillers, word) > 0;
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  std::string word;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto character = static_cast<unsigned char>(text[at]);
    if (character == ',' && is_inside_number(text, at)) continue;
    const bool in_word =
        std::isalnum(character) != 0 || (character == '.' && is_inside_number(text, at));
    if (!in_word || starts_camel_word(text, at)) end_word(words, word);
    if (in_word) word += static_cast<char>(std::tolower(character));
  }
  end_word(words, word);
  return words;
}

std::string key_of(std::string_view name) {
  auto words = split_words(name);
  if (words.size() > 1 && (words.front() == "get" || words.front() == "is")) {
    words.erase(words.begin());
  }
  if (words.size() > 1 && (words.back() == "cents" || words.back() == "minor")) words.pop_back();
  return fmt::to_string(fmt::join(words, ""));
}

std::string spoken(std::string_view name) {
  return fmt::to_string(fmt::join(split_words(name), " "));
}

std::string slug(std::string_view name) {
  return fmt::to_string(fmt::join(split_words(name), "-"));
}

std::string with_article(std::string_view name) {
  const std::string words = spoken(name);
  const bool vowel = words.find_first_of("aeio") == 0 || words.starts_with("up");
  return (vowel ? "an " : "a ") + words;
}

std::string capitalised(std::string text) {
  if (!text.empty()) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "), conjunction,
                     items.back());
}

const std::vector<std::vector<std::string>>& Vocabulary::entries() const {
  std::call_once(parsed_, [this] {
    for (std::string_view rest = text_; !rest.empty();) {
      const std::size_t end = std::min(rest.find(' '), rest.size());
      if (end > 0) entries_.push_back(stems_of(split_words(rest.substr(0, end))));
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  });
  return entries_;
}

Phrase::Phrase(std::string_view text) : words_(split_words(text)), stems_(stems_of(words_)) {}

bool Phrase::matches_at(std::size_t position, const std::vector<std::string>& entry) const {
  if (position + entry.size() > size()) return false;
  for (std::size_t offset = 0; offset < entry.size(); ++offset) {
    if (stems_[position + offset] != entry[offset]) return false;
  }
  return true;
}

std::optional<Phrase::Span> Phrase::find(const Vocabulary& vocabulary) const {
  for (std::size_t position = 0; position < size(); ++position) {
    std::size_t longest = 0;
    for (const auto& entry : vocabulary.entries()) {
      if (matches_at(position, entry)) longest = std::max(longest, entry.size());
    }
    if (longest > 0) return Span{position, position + longest};
  }
  return std::nullopt;
}

bool Phrase::starts_with(const Vocabulary& vocabulary) const {
  return std::ranges::any_of(vocabulary.entries(),
                             [&](const auto& entry) { return matches_at(0, entry); });
}

bool Phrase::ends_with(const Vocabulary& vocabulary) const {
  return std::ranges::any_of(vocabulary.entries(), [&](const auto& entry) {
    return entry.size() <= size() && matches_at(size() - entry.size(), entry);
  });
}

std::optional<Phrase::Span> Phrase::find_exact(const Phrase& name) const {
  const auto found =
      std::search(words_.begin(), words_.end(), name.words_.begin(), name.words_.end());
  if (name.size() == 0 || found == words_.end()) return std::nullopt;
  const auto begin = static_cast<std::size_t>(found - words_.begin());
  return Span{begin, begin + name.size()};
}

bool Phrase::mentions(const Phrase& name) const {
  const bool only_fillers = name.is_generic();
  std::size_t wanted = 0;
  for (const std::string& word : name.stems_) {
    if (only_fillers ? wanted > 0 : is_filler(word)) continue;
    if (std::ranges::count(stems_, word) == 0) return false;
    ++wanted;
  }
  return wanted > 0;
}

bool Phrase::is_generic() const {
  return std::ranges::all_of(stems_, is_filler);
}

std::optional<Number> Phrase::leading_number() const {
  constexpr std::array<std::string_view, 13> names{"zero", "one",    "two",   "three", "four",
                                                   "five", "six",    "seven", "eight", "nine",
                                                   "ten",  "eleven", "twelve"};
  if (words_.empty()) return std::nullopt;
  const auto* found = std::ranges::find(names, words_.front());
  if (found != names.end()) return Number(found - names.begin());
  if (words_.front() == "once") return Number(1);
  if (words_.front() == "twice") return Number(2);
  return Number::parse(words_.front());
}

Phrase Phrase::before(std::size_t position, std::size_t count) const {
  const std::size_t length = std::min(position, count);
  return from(position - length, length);
}

Phrase Phrase::from(std::size_t position, std::size_t count) const {
  Phrase part;
  for (; position < size() && part.size() < count; ++position) {
    part.words_.push_back(words_[position]);
    part.stems_.push_back(stems_[position]);
  }
  return part;
}

}  // namespace rook::lawmaker::infer
