#include "json_mistakes.h"

#include <array>

namespace rook {
namespace {

struct JsonMistake {
  std::string_view starts_with;
  std::string_view message;
  std::string_view hint;
};

constexpr JsonMistake curly_quote(std::string_view quote) {
  return {quote, "curly quotes are not quotes here", "replace them with straight double ones"};
}

constexpr auto json_mistakes = std::to_array<JsonMistake>({
    curly_quote("“"),
    curly_quote("”"),
    curly_quote("„"),
    curly_quote("‘"),
    curly_quote("’"),
    {"'", "single quotes are not quotes here", "replace them with double ones"},
    {"\t", "a tab cannot stand inside quotes", "write it as \\t"},
    {"\u00a0", "this is a no-break space", "replace it with an ordinary one"},
    {"NaN", "JSON has no such number", "write null, or a number"},
    {"Infinity", "JSON has no such number", "write null, or a number"},
    {"//", "there are no comments in JSON", "remove it"},
    {"/*", "there are no comments in JSON", "remove it"},
    {"#", "there are no comments in JSON", "remove it"},
    {"```", "this is the fence of a Markdown code block", "remove it"},
    {"<<<<<<<", "a merge left a conflict here", "keep one side, and remove the marks"},
});

}  // namespace

Diagnostic explain_json_error(const SourceFile& file, std::size_t offset,
                              const std::string& parser_message) {
  const std::string_view text = file.text;
  const auto invalid = [&](std::size_t at, std::string_view message, std::string_view hint) {
    return Diagnostic{file.position_at(at), "invalid JSON: " + std::string(message),
                      std::string(hint)};
  };
  const auto last = text.find_last_not_of(" \t\n");
  if (last == std::string_view::npos) return invalid(0, "the file is empty", "restore it");
  if (offset > last) return invalid(last + 1, "it ends too soon", "the file may be cut short");

  // A text that a curly quote was meant to close runs on to the end of the line.
  const auto line_start = text.substr(0, offset).rfind('\n') + 1;  // Wraps to 0 on line 1.
  const auto curly = text.substr(line_start, offset - line_start).rfind("”");
  if (curly != std::string_view::npos && text[offset] == '\n') offset = line_start + curly;
  for (const JsonMistake& mistake : json_mistakes) {
    if (text.substr(offset).starts_with(mistake.starts_with)) {
      return invalid(offset, mistake.message, mistake.hint);
    }
  }
  const auto before = text.substr(0, offset).find_last_not_of(" \t\n");
  const bool closes = text[offset] == '}' || text[offset] == ']';
  if (closes && before != std::string_view::npos && text[before] == ',') {
    return invalid(before, "nothing follows this comma", "remove it");
  }
  return invalid(offset, parser_message, "");
}

}  // namespace rook
