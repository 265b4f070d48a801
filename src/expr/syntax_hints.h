#pragma once

#include <string>
#include <string_view>

namespace rook::expr {

// What to write in place of a word, symbol or function that comes from another language, or from a
// word processor. Empty if there is no such advice.
std::string hint_for_foreign_token(std::string_view token);
std::string hint_for_foreign_function(std::string_view name);

// True for `True`, `None` and the like, which are far likelier mistakes than names.
bool is_foreign_constant(std::string_view word);

}  // namespace rook::expr
