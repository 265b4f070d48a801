#pragma once

#include <algorithm>
#include <optional>

#include "rook/support/encoding.h"
#include "targets.h"

namespace rook::fuzz {

// A file as its parser gets it. Empty if it is no text.
inline std::optional<SourceFile> try_decode(const std::string& name, std::string_view input) {
  try {
    return decode_source(name, std::string(input));
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

// Empty if `parse` refuses the file, which it must do with a reason, at a line that the file has.
template <typename Parse>
auto try_parse(const SourceFile& file, Parse parse) -> std::optional<decltype(parse(file))> {
  try {
    return parse(file);
  } catch (const SourceError& error) {
    const auto last_line = std::ranges::count(file.text, '\n') + 1;
    require(!error.diagnostics().empty(), "a refusal names a mistake");
    for (const Diagnostic& mistake : error.diagnostics()) {
      require(!mistake.message.empty(), "a mistake is described");
      require(mistake.position.line <= last_line, "a mistake is on one of the file's lines");
    }
    return std::nullopt;
  }
}

}  // namespace rook::fuzz
