#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace rook::model::yaml {

struct SyntaxError {
  std::size_t offset = 0;
  std::string message;
  std::string hint;
};

SyntaxError unclosed_quote(std::size_t offset);
SyntaxError unquoted_template(std::size_t offset);
SyntaxError unknown_tag(std::size_t offset);
SyntaxError too_deep(std::size_t offset, std::size_t max_levels);
SyntaxError too_large(std::size_t offset, std::size_t max_values);

// Curly quotes or a no-break space from a word processor or a web page, which YAML takes for part
// of the unquoted text at `offset`.
std::optional<SyntaxError> find_pasted_mark(std::string_view plain, std::size_t offset);

// yaml-cpp says what its parser expected, and often on a later line than the mistake. This looks
// in the text for the usual causes.
SyntaxError explain_syntax_error(std::string_view source, std::size_t offset,
                                 const std::string& parser_message);

}  // namespace rook::model::yaml
