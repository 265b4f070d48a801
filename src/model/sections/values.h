#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sections/context.h"
#include "words.h"

namespace rook::model {

// Each of these gives nothing for a missing node, and for a wrong one, which it reports.

// A number or boolean counts as the text that it is written with.
std::optional<std::string> read_text(Context& context, const Node* node);
std::optional<bool> read_bool(Context& context, const Node* node);
std::optional<Number> read_number(Context& context, const Node* node);
std::optional<int> read_int(Context& context, const Node* node, int low, int high);
// One of `words`. `what` names them in the error: "unknown fault 'x'".
std::optional<std::string> read_word(Context& context, const Node* node, Words words,
                                     std::string_view what);

template <typename Enum>
std::optional<Enum> read_enum(Context& context, const Node* node, Words words,
                              std::string_view what) {
  return parse_word<Enum>(words, read_word(context, node, words, what).value_or(""));
}

// Any data. Its strings are not templates.
Value read_value(Context& context, const Node& node);

inline constexpr int max_seconds = 1'000'000;
inline constexpr int max_milliseconds = 3'600'000;

}  // namespace rook::model
