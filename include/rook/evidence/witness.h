#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rook/evidence/counterexample.h"

namespace rook::evidence {

// How strong the evidence is; not how bad the bug is.
enum class Label : std::uint8_t { supported, exploratory, expected };

std::string_view to_string(Label label);

// Never `expected`, since that mark lives in the manifest.
Label label_of(const Counterexample& counterexample);

// These hashes are blind to layout, to the order of keys and to how a number is written.

// Of the steps and of what they break. Two runs that find the same thing give the same.
std::string witness_hash(const Counterexample& counterexample);
std::string rule_hash(const model::Rule& rule);
// Of what the file says was seen, and how often.
std::string record_hash(const SourceFile& counterexample_file);

}  // namespace rook::evidence
