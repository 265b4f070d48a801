#include "description/pattern.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <string_view>

namespace rook::mapper {
namespace {

constexpr std::size_t max_pattern_length = 1000;
constexpr std::size_t max_sample_length = 1000;
// In order of preference.
constexpr std::string_view characters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890-_.+:/@#!$%&*=,;?()[]{}|^~\\ ";

// The characters that one class, such as `[a-f]` or `\d`, allows. RE2 knows their syntax.
std::string alphabet_of(std::string_view atom) {
  const RE2 compiled(atom, RE2::Quiet);
  std::string alphabet;
  for (const char& character : characters) {
    if (compiled.ok() && RE2::FullMatch({&character, 1}, compiled)) alphabet += character;
  }
  return alphabet;
}

void append(PatternSample& sample, const PatternSample& part) {
  if (part.run_length > 0 && part.run_length >= sample.run_length) {
    sample.run_start = sample.text.size() + part.run_start;
    sample.run_length = part.run_length;
    sample.alphabet = part.alphabet;
  }
  sample.text += part.text;
}

// Walks a pattern, taking the first branch of each choice. RE2 then checks the result.
class Sampler {
 public:
  // A class that may repeat is taken `stretch` times, if its bounds allow that.
  Sampler(std::string_view pattern, std::size_t stretch) : rest_(pattern), stretch_(stretch) {}

  PatternSample choice() {
    auto first = sequence();
    while (skip("|"))
      sequence();
    return first;
  }

 private:
  bool skip(std::string_view text) {
    const bool found = rest_.starts_with(text);
    if (found) rest_.remove_prefix(text.size());
    return found;
  }

  std::string_view take(std::size_t length) {
    const auto taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_through(char last) {
    return take(std::min(rest_.find(last), rest_.size()) + 1);
  }

  PatternSample sequence() {
    PatternSample sample;
    while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      auto part = atom();
      const bool is_class = part.text.size() == 1 && part.run_length == 1;
      const auto count = repeats(is_class ? stretch_ : 0);
      if (is_class) {
        part.text.assign(count, part.text.front());
        part.run_length = count;
      }
      for (auto left = is_class ? 1 : count; left > 0; --left) {
        if (sample.text.size() < max_sample_length) append(sample, part);
      }
    }
    return sample;
  }

  PatternSample atom() {
    if (skip("(")) return group();
    for (const auto* anchor : {"^", "$", "\\b", "\\A", "\\z", "\\Z"}) {
      if (skip(anchor)) return {};
    }
    const auto length = class_length();
    if (length == 0) return {.text = std::string(take(1))};
    const auto alphabet = alphabet_of(take(length));
    return {alphabet.substr(0, 1), 0, alphabet.size() > 1 ? 1U : 0U, alphabet};
  }

  PatternSample group() {
    const bool looks_around = skip("?=") || skip("?!") || skip("?<=") || skip("?<!");
    if (!looks_around && (skip("?<") || skip("?P<"))) take_through('>');
    if (!looks_around && skip("?")) take(rest_.find_first_of(":)"));
    if (!looks_around) skip(":");
    auto inside = choice();
    skip(")");
    return looks_around ? PatternSample() : inside;
  }

  std::size_t class_length() const {
    if (rest_.starts_with("\\p{")) return std::min(rest_.find('}'), rest_.size()) + 1;
    if (rest_.front() == '\\') return 2;
    if (rest_.front() != '[') return rest_.front() == '.' ? 1 : 0;
    std::size_t at = 1;
    while (at < rest_.size() && (rest_[at] != ']' || at == 1))
      at += rest_[at] == '\\' ? 2U : 1U;
    return at + 1;
  }

  std::size_t repeats(std::size_t wanted) {
    std::size_t least = 1;
    std::size_t most = 1;
    if (skip("?")) {
      least = most = 0;
    } else if (rest_.starts_with('*') || rest_.starts_with('+')) {
      least = take(1) == "+" ? 1 : 0;
      most = max_sample_length;
    } else if (skip("{")) {
      const auto bounds = take_through('}');
      const auto* next = std::from_chars(bounds.begin(), bounds.end(), least).ptr;
      most = least = std::min(least, max_sample_length);
      if (next != bounds.end() && *next == ',') {
        most = max_sample_length;
        std::from_chars(next + 1, bounds.end(), most);
      }
    }
    skip("?");
    return std::max(least, std::min(wanted, most));
  }

  std::string_view rest_;
  std::size_t stretch_;
};

}  // namespace

std::optional<bool> pattern_matches(const std::string& pattern, const std::string& text) {
  if (pattern.empty()) return true;
  const RE2 compiled(pattern, RE2::Quiet);
  return compiled.ok() ? std::optional(RE2::PartialMatch(text, compiled)) : std::nullopt;
}

std::optional<PatternSample> sample_matching(const std::string& pattern, std::size_t min_length,
                                             std::size_t max_length) {
  if (pattern.size() > max_pattern_length) return std::nullopt;
  for (const std::size_t stretch : {8UL, 4UL, 2UL, 1UL, 0UL, min_length, min_length / 2 + 1}) {
    auto sample = Sampler(pattern, stretch).choice();
    const bool fits = sample.text.size() >= min_length && sample.text.size() <= max_length;
    if (fits && pattern_matches(pattern, sample.text).value_or(true)) return sample;
  }
  return std::nullopt;
}

}  // namespace rook::mapper
