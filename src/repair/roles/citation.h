#pragma once

#include <optional>
#include <string>

#include "rook/repair/diagnosis.h"
#include "rook/support/secrets.h"

namespace rook::repair {

int count_lines(std::string_view text);
// Fills in the excerpt from the file's text.
Citation with_excerpt(Citation citation, std::string_view text, const Secrets& secrets);
// A line for each.
std::string tell_citations(const std::vector<Citation>& citations);

}  // namespace rook::repair
