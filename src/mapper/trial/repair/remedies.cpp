#include "trial/repair/remedies.h"

#include <algorithm>

#include "description/texts.h"
#include "rook/survey/pattern.h"
#include "rook/value/json.h"
#include "trial/clues.h"
#include "trial/repair/edits.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using survey::Pattern;
using Kind = Complaint::Kind;

constexpr std::size_t most_suspects = 8;

class Prescriber {
 public:
  Prescriber(const DraftAction& action, const Hints& hints)
      : action_(action), hints_(hints), fields_(fields_of(action.request)) {}

  void add(const Edited& action, bool is_guess = false);
  void answer(const Complaint& complaint);
  void guess_at(const Complaint& complaint);
  void guess_anywhere();
  void bind_identifiers();

  std::vector<Remedy> remedies;

 private:
  Field field_of(const Complaint& complaint) const;
  void answer_for(const Field& field, const Complaint& complaint, bool is_guess);
  void supply(const Field& field);
  void make_unique(const std::vector<Field>& suspects, bool is_guess);
  void bind(const Field& field, bool to_any_type);
  std::vector<Edited> guesses_for(const Field& field) const;
  bool is_bound(const Field& field) const;

  const DraftAction& action_;
  const Hints& hints_;
  std::vector<Field> fields_;
  std::optional<Complaint> complaint_;
};

void Prescriber::add(const Edited& action, bool is_guess) {
  if (action) remedies.push_back({*action, complaint_, is_guess});
}

Field Prescriber::field_of(const Complaint& complaint) const {
  if (complaint.place == "header") return {Field::Place::header, complaint.path};
  const auto sent = std::ranges::find(fields_, complaint.path, &Field::path);
  if (complaint.place.empty() && sent != fields_.end()) return *sent;
  const bool is_in_query = complaint.place == "query" || action_.request.method == "GET";
  return {is_in_query ? Field::Place::query : Field::Place::body, complaint.path};
}

bool Prescriber::is_bound(const Field& field) const {
  const std::string text = to_plain_text(value_of(action_.request, field).value_or(""));
  return std::ranges::any_of(action_.requirements, [&](const auto& requirement) {
    return text.starts_with("{{ " + requirement.name + ".");
  });
}

void Prescriber::bind(const Field& field, bool to_any_type) {
  if (is_bound(field)) return;
  const std::string name = squeezed(field.name());
  for (const auto& [type, member] : hints_.types) {
    const std::string noun = squeezed(type);
    const bool is_named = name.ends_with(noun) || name.ends_with(noun + "id") ||
                          name.ends_with(noun + "ids") || name == noun + squeezed(member);
    if (is_named != to_any_type) add(with_reference(action_, field, type, member), to_any_type);
  }
}

void Prescriber::bind_identifiers() {
  static const Pattern identifier("(_id|Id|ID|_ids|Ids|^to|^from|^source|^target|^parent)$");
  complaint_.reset();
  for (const Field& field : fields_) {
    bind(field, false);
    if (identifier.occurs_in(field.name())) bind(field, true);
  }
}

void Prescriber::supply(const Field& field) {
  if (field.place == Field::Place::header) {
    return add(with_shape(action_, field, "token"));
  }
  const Value body = body_of(action_.request);
  if (value_of(action_.request, field)) {
    // It was sent, so the app looked for it elsewhere.
    for (const DraftAction& other : other_encodings(action_)) {
      add(other);
    }
  }
  static const Pattern repetition("confirm(ation)?|repeat|again|2$");
  const std::string original = repetition.replace_all(squeezed(field.name()), "");
  for (const Field& other : fields_) {
    const bool is_repeated = other != field && squeezed(other.name()) == original;
    if (is_repeated) add(with_constant(action_, field, value_of(action_.request, other)));
  }
  if (const Value* earlier = model::lookup(hints_.earlier, field.name())) {
    add(with_constant(action_, field, *earlier));
  }
  bind(field, false);
  add(with_shape(action_, field, "usual"));
  if (field.place != Field::Place::body || field.path.size() != 1) return;
  add(with_shape(action_, {Field::Place::query, field.path}, "usual"));
  DraftAction wrapped = action_;
  set_body(wrapped.request, Value::Map{{field.name(), body.is_null() ? Value::Map{} : body}});
  add(wrapped);
}

void Prescriber::make_unique(const std::vector<Field>& suspects, bool is_guess) {
  static const Pattern names_a_thing("name|title|code|sku|slug|key|mail|number|isbn|label|ref|id$");
  for (const bool sounds_like_it : {true, false}) {
    for (const Field& field : suspects) {
      if (names_a_thing.occurs_in(squeezed(field.name())) != sounds_like_it) continue;
      add(with_unique_value(action_, field), is_guess);
    }
  }
  if (suspects.size() == 1) return;
  DraftAction all_unique = action_;
  for (const Field& field : suspects) {
    if (!names_a_thing.occurs_in(squeezed(field.name()))) continue;
    all_unique = with_unique_value(all_unique, field).value_or(all_unique);
  }
  add(all_unique, is_guess);
}

void Prescriber::answer_for(const Field& field, const Complaint& complaint, bool is_guess) {
  switch (complaint.kind) {
    case Kind::unexpected:
      return add(with_constant(action_, field, std::nullopt), is_guess);
    case Kind::shape:
      if (complaint.wanted == "string") add(with_shape(action_, field, "numeral"), is_guess);
      if (complaint.wanted != "array") bind(field, false);
      if (is_bound(field) && complaint.wanted != "array") return;
      return add(with_shape(action_, field, complaint.wanted), is_guess);
    case Kind::bounds:
      if (!is_bound(field)) add(with_bounds(action_, field, complaint), is_guess);
      return;
    case Kind::choices:
      return add(with_choices(action_, field, complaint.choices), is_guess);
    case Kind::weak_password:
      if (is_password(field.name())) add(with_shape(action_, field, "password"));
      return;
    case Kind::pattern:
      return add(with_match(action_, field, complaint.wanted), is_guess);
    default:
      return;
  }
}

void Prescriber::answer(const Complaint& complaint) {
  complaint_ = complaint;
  const bool is_named = !complaint.path.empty();
  const auto suspects = is_named ? std::vector{field_of(complaint)} : fields_;
  if (complaint.kind == Kind::duplicate) {
    make_unique(suspects, !is_named);
    if (is_named) make_unique(fields_, true);
  } else if (complaint.kind == Kind::missing && is_named) {
    supply(suspects.front());
  } else {
    for (std::size_t index = 0; index < std::min(suspects.size(), most_suspects); ++index) {
      answer_for(suspects[index], complaint, !is_named);
    }
  }
}

std::vector<Edited> Prescriber::guesses_for(const Field& field) const {
  std::vector<Edited> guesses;
  // The app might connect to an address, so none is guessed.
  if (to_plain_text(*value_of(action_.request, field)).find(".invalid") != std::string::npos) {
    return {with_constant(action_, field, std::nullopt)};
  }
  if (is_bound(field)) {
    return {with_shape(action_, field, "numeral"), with_constant(action_, field, std::nullopt)};
  }
  const auto words = words_compared_with(hints_.survey.sources, field.name());
  if (!words.empty()) guesses.push_back(with_choices(action_, field, {words.begin(), words.end()}));
  DraftAction copy = action_;
  const model::Param* param = param_behind(copy, field);
  if (param != nullptr && param->is_numeric()) {
    guesses.push_back(with_shape(action_, field, "money"));
    for (const int least : {10, 100}) {
      guesses.push_back(with_bounds(action_, field, {.low = least}));
    }
  } else if (param != nullptr && param->choices.size() > 1) {
    std::ranges::rotate(param_behind(copy, field)->choices,
                        param_behind(copy, field)->choices.begin() + 1);
    guesses.emplace_back(copy);
  }
  guesses.push_back(with_shape(action_, field, "usual"));
  guesses.push_back(with_shape(action_, field, "integer"));
  guesses.push_back(with_constant(action_, field, std::nullopt));
  for (const char* shape : {"token", "date", "date-time", "code", "letters", "boolean", "array",
                            "email", "password", "money", "phone", "uri"}) {
    guesses.push_back(with_shape(action_, field, shape));
  }
  return guesses;
}

void Prescriber::guess_at(const Complaint& complaint) {
  complaint_ = complaint;
  const Field field = field_of(complaint);
  if (!value_of(action_.request, field)) {
    // A message such as "invalid colour" may be about a field that was not sent at all.
    if (complaint.kind != Kind::missing) supply(field);
    return;
  }
  bind(field, false);
  for (const Edited& guess : guesses_for(field)) {
    add(guess, true);
  }
  bind(field, true);
}

// The likeliest guess for each field comes before the next for any.
void Prescriber::guess_anywhere() {
  constexpr std::size_t guesses_for_each = 7;
  complaint_.reset();
  if (const auto encodings = other_encodings(action_); encodings.size() > 1) {
    add(encodings[action_.request.json ? 1 : 0], true);
  }
  std::vector<std::vector<Edited>> guesses;
  for (std::size_t index = 0; index < std::min(fields_.size(), most_suspects); ++index) {
    guesses.push_back(guesses_for(fields_[index]));
  }
  for (std::size_t rank = 0; rank < guesses_for_each; ++rank) {
    for (const auto& list : guesses) {
      if (rank < list.size()) add(list[rank], true);
    }
  }
}

}  // namespace

std::vector<Complaint> complaints_about(const DraftAction& action, const Answer& answer) {
  std::vector<Path> sent;
  for (const Field& field : fields_of(action.request)) {
    sent.push_back(field.path);
  }
  return read_complaints(answer, sent);
}

std::vector<Remedy> remedies_for(const DraftAction& action, const Answer& refusal,
                                 const Hints& hints) {
  Prescriber prescriber(action, hints);
  const int status = refusal.status();
  if (status == 404) prescriber.bind_identifiers();
  for (const DraftAction& other : reframings(action, refusal)) {
    prescriber.add(other);
  }
  const bool may_be_malformed = refusal.faults_request() || status == 500;
  if (!may_be_malformed && status != 409) return prescriber.remedies;

  auto complaints = complaints_about(action, refusal);
  if (status == 409) complaints.push_back({.kind = Kind::duplicate});
  for (const Complaint& complaint : complaints) {
    if (may_be_malformed || complaint.kind == Kind::duplicate) prescriber.answer(complaint);
  }
  if (!may_be_malformed) return prescriber.remedies;
  const auto named = std::ranges::find_if(
      complaints, [](const Complaint& complaint) { return !complaint.path.empty(); });
  if (named != complaints.end()) prescriber.guess_at(*named);
  prescriber.bind_identifiers();
  prescriber.guess_anywhere();
  return prescriber.remedies;
}

}  // namespace rook::mapper::trial
