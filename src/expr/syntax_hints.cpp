#include "syntax_hints.h"

#include <algorithm>
#include <array>
#include <span>

namespace rook::expr {
namespace {

struct Advice {
  std::string_view mistake;
  std::string_view hint;
};

constexpr std::string_view straight_quotes = "use straight quotes: ' or \"";

constexpr auto constants = std::to_array<Advice>({
    {"True", "write 'true'"},
    {"False", "write 'false'"},
    {"None", "write 'null'"},
    {"TRUE", "write 'true'"},
    {"FALSE", "write 'false'"},
    {"NULL", "write 'null'"},
});

constexpr auto tokens = std::to_array<Advice>({
    {"=", "write '==' to compare"},
    {"===", "write '=='"},
    {"!==", "write '!='"},
    {"<>", "write '!='"},
    {"≠", "write '!='"},
    {"≤", "write '<='"},
    {"≥", "write '>='"},
    {"is", "write '==' or '!='"},
    {"and", "write '&&'"},
    {"AND", "write '&&'"},
    {"&", "write '&&'"},
    {"or", "write '||'"},
    {"OR", "write '||'"},
    {"|", "write '||'"},
    {"not", "write '!', as in !done or !(x in list)"},
    {"NOT", "write '!', as in !done or !(x in list)"},
    {"if", "write condition ? this : that"},
    {"for", "write list.map(x, ...) or list.all(x, ...)"},
    {"=>", "write '>=' to compare, or list.all(x, ...) to test each item"},
    {"??", "write has(a.b) ? a.b : fallback"},
    {"**", "there is no power operator; multiply instead"},
    {"#", "a comment starts with //"},
    {"`", straight_quotes},
    {"‘", straight_quotes},
    {"’", straight_quotes},
    {"“", straight_quotes},
    {"”", straight_quotes},
    {"\u00A0", "this is a no-break space; type an ordinary one"},
});

constexpr auto functions = std::to_array<Advice>({
    {"len", "write size(x)"},
    {"length", "write size(x)"},
    {"count", "write size(x), or size(list.filter(x, ...))"},
    {"str", "write string(x)"},
    {"toString", "write string(x)"},
    {"float", "write number(x)"},
    {"double", "write number(x)"},
    {"any", "write list.exists(x, ...)"},
    {"some", "write list.exists(x, ...)"},
    {"every", "write list.all(x, ...)"},
    {"includes", "write x in list, or text.contains(x)"},
    {"lower", "write text.lowerAscii()"},
    {"toLowerCase", "write text.lowerAscii()"},
    {"upper", "write text.upperAscii()"},
    {"toUpperCase", "write text.upperAscii()"},
    {"strip", "write text.trim()"},
    {"timestamp", "write seconds(text)"},
});

std::string look_up(std::span<const Advice> table, std::string_view mistake) {
  const auto found = std::ranges::find(table, mistake, &Advice::mistake);
  return found == table.end() ? "" : std::string(found->hint);
}

}  // namespace

std::string hint_for_foreign_token(std::string_view token) {
  return is_foreign_constant(token) ? look_up(constants, token) : look_up(tokens, token);
}

std::string hint_for_foreign_function(std::string_view name) {
  return name == "not" ? look_up(tokens, name) : look_up(functions, name);
}

bool is_foreign_constant(std::string_view word) {
  return !look_up(constants, word).empty();
}

}  // namespace rook::expr
