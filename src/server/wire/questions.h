#pragma once

#include <cstdint>

#include "rook/lawmaker/review.h"
#include "rook/pipeline/user.h"
#include "wire/fields.h"

// The pipeline's questions and their answers, to JSON and back.
namespace rook::server {

Value::Map rule_fields(const model::DraftRule& rule);
Value verdict_value(const lawmaker::Verdict& verdict);

Value question_value(std::int64_t id, const pipeline::RuleQuestion& question);
Value question_value(std::int64_t id, const pipeline::Confirmation& confirmation);
// Puts a question to the user, and gives the answer.
Value ask(pipeline::User& user, const Fields& question);

// These throw a Refusal for an answer that does not fit.
pipeline::RuleAnswer parse_rule_answer(const Fields& answer, model::DraftRule asked_about);
bool parse_confirmation(const Fields& answer);
void check_answer(const Fields& question, const Fields& answer);

}  // namespace rook::server
