#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rook/survey/survey.h"
#include "trial/repair/fields.h"

namespace rook::mapper::trial {

// What a repair may draw on besides the refusal.
struct Hints {
  const survey::Survey& survey;
  model::Named<std::string> types;  // Those that can be bound, each with the field that names one.
  Value::Map earlier;               // What the requests before it in a set-up sent.
};

// A change that might get an action accepted.
struct Remedy {
  model::DraftAction action;
  std::optional<Complaint> complaint;  // The one that it answers.
  bool is_guess = false;               // The app did not ask for it.
};

std::vector<Complaint> complaints_about(const model::DraftAction& action, const Answer& answer);
// The most promising first.
std::vector<Remedy> remedies_for(const model::DraftAction& action, const Answer& refusal,
                                 const Hints& hints);

// For a refusal of the request as a whole: its path, encoding or headers, or a redirect.
std::vector<model::DraftAction> reframings(const model::DraftAction& action, const Answer& refusal);
// The same fields as JSON, a form, a multipart form and a query.
std::vector<model::DraftAction> other_encodings(const model::DraftAction& action);

}  // namespace rook::mapper::trial
