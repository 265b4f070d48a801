#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/support/error.h"
#include "rook/value/value.h"

namespace rook {

inline constexpr std::size_t max_json_depth = 200;
inline constexpr std::size_t max_json_values = 2'000'000;

// Empty if the text is not JSON, or is past a limit. Of repeated keys the last counts.
std::optional<Value> try_parse_json(std::string_view text);
// Throws SourceError, also for a repeated key. A first line of `---` is passed over.
Value parse_json(const SourceFile& file);
// The first few keys that are given twice, in a file that parses.
std::vector<Diagnostic> find_repeated_keys(const SourceFile& file);
// One of them, in any format.
Diagnostic repeated_key(const SourceFile& file, std::string_view key, std::size_t first_offset,
                        std::size_t second_offset);
// Where a value starts, for errors about a file that parsed. `pointer` is like "/steps/2/action";
// if it leads nowhere, the position is that of the deepest part that exists.
Position locate_in_json(const SourceFile& file, std::string_view pointer);

// With no spaces, for the wire.
std::string to_json(const Value& value);
// On one line, with a space after each comma and colon, for people.
std::string to_spaced_json(const Value& value);
// Indented, for files. A list or map that fits in a line stays on one.
std::string to_pretty_json(const Value& value);
// Text as it is, and anything else as JSON: how a value appears inside a longer template.
std::string to_plain_text(const Value& value);

}  // namespace rook
