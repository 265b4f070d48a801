#include "review/citations.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "rook/support/splitting.h"
#include "rook/support/text.h"

namespace rook::lawmaker {
namespace {

// Without blanks, which quoting disturbs, and without the mark of a cut.
std::string squeezed(std::string_view original) {
  std::string text(original);
  constexpr std::string_view ellipsis = "…";
  if (text.ends_with(ellipsis)) text.erase(text.size() - ellipsis.size());
  std::erase_if(text, [](unsigned char symbol) { return std::isspace(symbol) != 0; });
  return lower_ascii(std::move(text));
}

std::string prose_of(const openapi::Description& description) {
  std::string prose = description.summary;
  for (const openapi::Operation& operation : description.operations) {
    prose += operation.summary + operation.description;
    for (const openapi::Parameter& parameter : operation.parameters) {
      prose += parameter.description;
    }
    for (const openapi::Response& response : operation.responses) {
      prose += response.description;
    }
  }
  if (!description.schemas) return prose;
  for (const openapi::Schema& schema : *description.schemas) {
    prose += schema.description;
  }
  return prose;
}

// The words may run on over the next lines, but must begin on this one.
bool begins_on(const std::vector<std::string_view>& lines, int line, const std::string& words) {
  constexpr int most_lines = 8;
  if (line < 1 || line > std::ssize(lines)) return false;
  std::string text;
  for (auto at = line - 1; at < std::ssize(lines) && at < line + most_lines; ++at) {
    text += squeezed(lines[static_cast<std::size_t>(at)]);
  }
  return text.find(squeezed(words)) < squeezed(lines[static_cast<std::size_t>(line - 1)]).size();
}

}  // namespace

Citations::Citations(const Material& material) : survey_(material.survey) {
  if (material.description != nullptr) prose_ = squeezed(prose_of(*material.description));
}

std::optional<std::string> Citations::find_fault(const std::string& evidence) const {
  static const RE2 from_description(R"re((?s)description(?:,.*?)?: "(.*)")re");
  static const RE2 from_file(R"re((?s)([^:]+):(\d{1,9})(?:: ?(.*))?)re");
  std::string name;
  int line = 0;
  std::string words;
  if (RE2::FullMatch(evidence, from_description, &words)) {
    if (!squeezed(words).empty() && prose_.find(squeezed(words)) != std::string::npos) return {};
    return fmt::format("the description does not say \"{}\"", shorten(words, 80));
  }
  if (!RE2::FullMatch(evidence, from_file, &name, &line, &words)) return {};
  const SourceFile* file = survey_.find_file(name);
  if (file == nullptr) return fmt::format("{} is not among the repo's source files", name);
  if (begins_on(lines_of(file->text), line, words)) return {};
  return fmt::format("{}:{} does not say \"{}\"", name, line, shorten(words, 80));
}

std::string Citations::cite(const std::string& file, int line, const std::string& words) const {
  if (file.empty()) return fmt::format("description: \"{}\"", words);
  if (const SourceFile* source = survey_.find_file(file)) {
    const auto lines = lines_of(source->text);
    for (const int shift : {0, -1, 1, -2, 2}) {
      if (!begins_on(lines, line + shift, words)) continue;
      line += shift;
      break;
    }
  }
  return fmt::format("{}:{}: {}", file, line, words);
}

}  // namespace rook::lawmaker
