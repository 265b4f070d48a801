#pragma once

#include "rook/model/rule.h"

namespace rook::lawmaker {

// Whether the rule holds whatever the app does. It may miss such a rule, but never takes one that
// could fail for it.
bool cannot_fail(const model::Rule& rule);

// Whether no reading or reply has a say in its check.
bool ignores_the_app(const model::Rule& rule);

}  // namespace rook::lawmaker
