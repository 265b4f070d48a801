#include "trial/clues.h"

#include <algorithm>

#include "description/words.h"
#include "rook/support/text.h"
#include "rook/survey/pattern.h"

namespace rook::mapper::trial {
namespace {

using survey::Pattern;

void add_once(std::vector<std::string>& words, const std::string& word, std::size_t most) {
  if (words.size() < most && std::ranges::count(words, word) == 0) words.push_back(word);
}

}  // namespace

std::vector<std::string> words_compared_with(const std::vector<SourceFile>& files,
                                             const std::string& field) {
  constexpr std::size_t most_words = 8;
  static const Pattern quoted(R"(["']([\w-]{1,24})["'])");
  const std::string word = R"(["'][\w-]+["'])";
  const std::string list = "((?:" + word + R"(\s*[,|]?\s*)+))";
  const std::string name = joined(words_of(field));
  if (name.empty()) return {};
  const std::string spelled = Pattern("[ _]").replace_all(name, "_?");
  const Pattern comparison("(?i)" + spelled + R"((?:e?s)?\b["'\])]*\s*(?:[!=]==?|(?:not )?in\b|)" +
                           R"([:=][\w\s.]*[\[({]+)\s*[\[({]*\s*)" + list + R"(|\[\s*)" + list +
                           R"(\]\.includes\([\w.]*)" + spelled);
  std::vector<std::string> words;
  for (const SourceFile& file : files) {
    for (const std::string& found : comparison.all(file.text)) {
      for (const std::string& choice : quoted.all(found)) {
        if (choice != field && !is_among(choice, "string number undefined object boolean")) {
          add_once(words, choice, most_words);
        }
      }
    }
  }
  return words;
}

std::vector<std::string> credential_headers(const survey::Survey& survey) {
  constexpr std::size_t most_headers = 4;
  static const Pattern header(
      R"((?i)(?:\b|http_)(x[-_](?:[a-z]+[-_])*(?:key|token|secret|auth|apikey))\b)");
  static const Pattern other_purpose("csrf|xsrf|idempotency");
  static const Pattern underscore("_");
  std::vector<std::string> names;
  for (const SourceFile& file : survey.sources) {
    for (const std::string& found : header.all(file.text)) {
      const std::string name = underscore.replace_all(lower_ascii(found), "-");
      if (!other_purpose.occurs_in(name)) add_once(names, name, most_headers);
    }
  }
  return names;
}

}  // namespace rook::mapper::trial
