#pragma once

#include <string>

#include "rook/model/rule.h"

namespace rook::lawmaker {

// The same for conditions that differ only in layout, in the order of operands that commute, or in
// which way round a comparison is written.
std::string canonical(const expr::Node& node);

// Whether `earlier` already checks all that `rule` does.
bool repeats(const model::Rule& rule, const model::Rule& earlier);

}  // namespace rook::lawmaker
