#include "asking.h"

#include <algorithm>
#include <charconv>

#include "reading/words.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::survey {

std::string list_for_prompt(const Survey& survey) {
  constexpr std::size_t max_listed = 150;
  std::vector<std::string> names;
  for (const auto* files : {&survey.manifests, &survey.notes, &survey.sources, &survey.tests}) {
    for (std::size_t index = 0; index < std::min(files->size(), max_listed); ++index) {
      names.push_back(printable((*files)[index].name));
    }
  }
  return join(names, "\n");
}

std::string text_at(const Value& map, std::string_view key) {
  const Value* value = map.find(key);
  return value == nullptr ? "" : to_plain_text(*value);
}

int number_at(const Value& map, std::string_view key) {
  const auto digits = text_at(map, key);
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

}  // namespace rook::survey
