#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rook/lawmaker/review.h"

namespace rook::lawmaker {

// A question about this app. The prompt may hold ${model}, ${description}, ${readings} and
// ${rules}.
agent::Question make_question(std::string role, std::string_view prompt, std::string_view schema,
                              const std::vector<model::DraftRule>& rules, const Court& court);

// The approved rules of a model, as make_question takes them.
std::vector<model::DraftRule> approved_rules(const model::Model& model);

// A text member of an answer that fits its schema.
const std::string& text_of(const Value& answer, std::string_view key);

}  // namespace rook::lawmaker
