#include "description/words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "rook/model/draft.h"
#include "rook/support/splitting.h"

namespace rook::mapper {
namespace {

constexpr std::size_t max_name_length = 60;

bool is_upper(char letter) {
  return letter >= 'A' && letter <= 'Z';
}

bool is_lower(char letter) {
  return letter >= 'a' && letter <= 'z';
}

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

}  // namespace

Words words_of(std::string_view text) {
  Words words;
  bool in_word = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool belongs = is_upper(letter) || is_lower(letter) || is_digit(letter);
    if (belongs && (!in_word || starts_camel_word(text, at))) words.emplace_back();
    if (belongs) words.back() += static_cast<char>(std::tolower(letter));
    in_word = belongs;
  }
  return words;
}

Words stems_of(std::string_view text) {
  auto words = words_of(text);
  for (auto& word : words)
    word = singular(std::move(word));
  return words;
}

std::string joined(const Words& words) {
  return fmt::to_string(fmt::join(words, "_"));
}

std::string snake_case(std::string_view text) {
  return joined(words_of(text));
}

std::string singular(std::string word) {
  if (word == "children") return "child";
  if (word == "people") return "person";
  const auto without = [&](std::size_t letters) { return word.substr(0, word.size() - letters); };
  if (!word.ends_with('s') || word.size() < 3) return word;
  if (is_among(word, "series species news alias canvas gas has was does its yes sms")) return word;
  if (is_among(word, "movies cookies caches niches menus skus apis uris taxis")) return without(1);
  if (is_among(word, "statuses buses bonuses campuses aliases heroes")) return without(2);
  if (word == "quizzes") return "quiz";
  if (word == "shelves") return "shelf";
  if (word.ends_with("ies") && word.size() > 4) return without(3) + "y";
  for (const auto* ending : {"sses", "shes", "ches", "xes"}) {
    if (word.ends_with(ending)) return without(2);
  }
  return word.ends_with("ss") || word.ends_with("us") || word.ends_with("is") ? word : without(1);
}

std::string noun_of(std::string_view text) {
  auto words = words_of(text);
  if (!words.empty()) words.back() = singular(words.back());
  return joined(words);
}

bool is_plural(std::string_view text) {
  return noun_of(text) != snake_case(text);
}

bool has_any(const Words& stems, Vocabulary vocabulary) {
  for (std::size_t index = 0; index < stems.size(); ++index) {
    if (is_among(stems[index], vocabulary)) return true;
    if (index > 0 && is_among(stems[index - 1] + stems[index], vocabulary)) return true;
  }
  return false;
}

bool mentions(std::string_view text, Vocabulary vocabulary) {
  return has_any(stems_of(text), vocabulary);
}

std::string Names::claim(std::string_view wanted) {
  auto base = snake_case(wanted).substr(0, max_name_length);
  if (base.empty()) base = "item";
  if (is_digit(base.front())) base.insert(0, "item_");
  if (!model::is_usable_name(base) || base == "any") base += "_item";
  auto name = base;
  for (int number = 2; !taken_.insert(name).second; ++number)
    name = fmt::format("{}_{}", base, number);
  return name;
}

std::string template_of(std::string_view expression) {
  return fmt::format("{{{{ {} }}}}", expression);
}

std::string expression_of(std::string_view text_template) {
  std::vector<std::string> parts;
  for (auto rest = text_template; !rest.empty();) {
    const bool is_expression = rest.starts_with("{{ ");
    const auto end = std::min(rest.find(is_expression ? " }}" : "{{ "), rest.size());
    parts.push_back(is_expression ? std::string(rest.substr(3, end - 3))
                                  : model::literal_expression(std::string(rest.substr(0, end))));
    rest.remove_prefix(std::min(is_expression ? end + 3 : end, rest.size()));
  }
  return parts.empty() ? "''" : fmt::to_string(fmt::join(parts, " + "));
}

}  // namespace rook::mapper
