#include <fmt/format.h>

#include <algorithm>

#include "rook/survey/pattern.h"
#include "trial/actions.h"
#include "trial/readers.h"
#include "trial/recipes.h"
#include "trial/repair/mend.h"
#include "trial/replies.h"

namespace rook::mapper::trial {
namespace {

using model::DraftAction;
using survey::Pattern;

// An entity that the request itself names, such as by a slug, need not be in the reply.
std::optional<std::string> as_sent(const DraftAction& action, const std::string& name) {
  static const Pattern one_expression(R"(^\{\{ ([^{}]+) \}\}$)");
  for (const Field& field : fields_of(action.request)) {
    const Value value = *value_of(action.request, field);
    if (squeezed(field.name()) != squeezed(name) || !value.is_text()) continue;
    return one_expression.first(value.as_text());
  }
  return std::nullopt;
}

void correct_captures(DraftAction& action, const Answer& answer) {
  for (model::DraftCapture& capture : action.captures) {
    const bool had_fields = !capture.fields.empty();
    const std::string identity = had_fields ? capture.fields.front().first : "";
    for (auto& [name, expression] : capture.fields) {
      if (!misses(expression, answer)) continue;
      const auto places = locate_field(answer, capture.type, name);
      expression = places.empty() ? as_sent(action, name).value_or("") : places.front();
    }
    std::erase_if(capture.fields, [](const auto& field) { return field.second.empty(); });
    if (had_fields && model::lookup(capture.fields, identity) == nullptr) capture.type.clear();
  }
  std::erase_if(action.captures, [](const auto& capture) { return capture.type.empty(); });
}

// The same calls must work again with new actors, as every replay sends them again.
std::optional<Run> repeat(Ledger& ledger, DraftAction& action, Script& script) {
  Run run = ledger.run(script, {.fresh_actors = true});
  if (run.reached_end_of(script) && !run.answers.back().accepted && !run.answers.back().failed()) {
    const Sender twice = [&](const DraftAction& version) {
      const auto first = send_version(ledger, version, script, true);
      return first && first->accepted ? send_version(ledger, version, script, true) : first;
    };
    Mended mended = mend_duplicate({action, run.answers.back()}, twice, ledger.hints());
    if (mended.answer.accepted) {
      action = std::move(mended.action);
      script = *lead_up_to(ledger, action, without_last(script), script.back());
      run = ledger.run(script, {.fresh_actors = true});
    }
  }
  if (run.accepted(script)) return run;

  Standing& standing = ledger.standing(action.name);
  if (run.stopped_by(engine::Stop::Cause::model_error)) {
    standing.trouble = run.stop->message;
    standing.refusal.reset();
  } else if (run.reached_end_of(script)) {
    standing.refusal = run.answers.back();
    standing.was_accepted_once = true;
  }
  return std::nullopt;
}

// Signing out, or deleting one's account, would leave the rest of a sequence with only refusals.
bool ends_session(Ledger& ledger, const DraftAction& action, const Script& witness) {
  const auto is_entity = [&](const auto& needed) { return !ledger.find_role(needed.type); };
  if (action.roles.empty() || !action.captures.empty() || action.request.method == "GET" ||
      std::ranges::any_of(action.requirements, is_entity)) {
    return false;
  }
  const Script twice = followed_by(witness, witness.back());
  const Run run = ledger.run(twice, {.fresh_actors = true});
  return run.reached_end_of(twice) && run.answers.back().status() == 401;
}

}  // namespace

void adopt(Ledger& ledger, const Script& script, const Answer& answer) {
  DraftAction& action = ledger.action(script.back().action);
  correct_captures(action, answer);
  Script repeated = script;
  const auto run = repeat(ledger, action, repeated);
  if (!run) return;

  Standing& standing = ledger.standing(action.name);
  standing.witness = run->calls;
  if (ends_session(ledger, action, run->calls)) {
    standing.obstacle = "it ends the actor's session, so all that follows it would be refused";
    return;
  }
  for (const model::DraftCapture& capture : action.captures) {
    if (ledger.recipes.emplace(capture.type, run->calls).second) {
      try_reader(ledger, capture.type, run->answers.back());
    }
  }
}

}  // namespace rook::mapper::trial
