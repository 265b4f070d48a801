#include "rook/survey/prose.h"

#include "reading/lexer.h"

namespace rook::survey {

CodeAndProse part_code_from_prose(const SourceFile& file) {
  const bool comments_with_hash = file.name.ends_with(".rb") || file.name.ends_with(".ex");
  Lexed lexed = lex(file.text, comments_with_hash ? Language::python : language_of(file.name));
  CodeAndProse parts{std::move(lexed.text), file.text};
  for (const Span& literal : lexed.literals) {
    const auto inside =
        std::string_view(file.text).substr(literal.begin, literal.end - literal.begin);
    if (inside.find('\n') == std::string_view::npos) continue;
    for (std::size_t at = literal.begin; at < literal.end; ++at) {
      if (parts.code[at] != '\n') parts.code[at] = ' ';
    }
  }
  for (std::size_t at = 0; at < parts.prose.size(); ++at) {
    if (parts.code[at] == parts.prose[at] && parts.prose[at] != '\n') parts.prose[at] = ' ';
  }
  return parts;
}

}  // namespace rook::survey
