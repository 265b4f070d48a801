#include "trial/ledger.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/survey/pattern.h"

namespace rook::mapper::trial {
namespace {

using survey::Pattern;

bool has_password(const model::DraftRole& role) {
  return std::ranges::any_of(role.setup, [](const model::DraftSetup& step) {
    return std::ranges::any_of(fields_of(step.request), [](const Field& field) {
      return squeezed(field.name()).find("pass") != std::string::npos;
    });
  });
}

// Whether what a kept actor did in earlier runs may be why this one went wrong.
bool may_stem_from_past(const Run& run, const Script& script) {
  static const Pattern conflict("(?i)already|exist|duplicate|limit|too many");
  if (run.accepted(script) || run.answers.empty()) return false;
  const Answer& answer = run.answers.back();
  if (answer.failed()) return false;
  return !run.reached_end_of(script) || !answer.faults_request() ||
         conflict.occurs_in(answer.words());
}

}  // namespace

std::string actor_name(const model::DraftRole& role, int index) {
  return model::Role{.name = role.name, .count = role.count}.actor_name(index);
}

Ledger::Ledger(model::Draft given, const Bench& given_bench, Listener listener)
    : bench(given_bench),
      draft(std::move(given)),
      rig(bench.target, bench.secrets, std::move(listener)) {
  for (std::size_t place = 0; place < draft.actions.size(); ++place) {
    const model::DraftAction& listed = draft.actions[place];
    places_[listed.name] = place;
    // It is not to be sent, in a trial any more than in a search.
    if (listed.weight == 0 || listed.expect_refused) standings_[listed.name].is_excused = true;
  }
}

model::DraftRole* Ledger::find_role(const std::string& name) {
  const auto role = std::ranges::find(draft.roles, name, &model::DraftRole::name);
  return role != draft.roles.end() ? &*role : nullptr;
}

model::DraftRole* Ledger::role_of(const std::string& actor) {
  for (model::DraftRole& role : draft.roles) {
    for (int index = 0; index < role.count; ++index) {
      if (actor_name(role, index) == actor) return &role;
    }
  }
  return nullptr;
}

std::vector<model::DraftAction*> Ledger::working_actions() {
  std::vector<model::DraftAction*> working;
  for (model::DraftAction& candidate : draft.actions) {
    if (standing(candidate.name).works()) working.push_back(&candidate);
  }
  return working;
}

std::vector<model::DraftReader> Ledger::working_readers() const {
  std::vector<model::DraftReader> readers;
  std::ranges::copy_if(draft.readers, std::back_inserter(readers),
                       [&](const auto& reader) { return proven_readers.contains(reader.name); });
  return readers;
}

Hints Ledger::hints() {
  Hints hints{.survey = bench.survey};
  for (const auto& [type, recipe] : recipes) {
    for (const model::DraftCapture& capture : action(recipe.back().action).captures) {
      if (capture.type != type || capture.fields.empty()) continue;
      const bool has_id = model::lookup(capture.fields, "id") != nullptr;
      hints.types.emplace_back(type, has_id ? "id" : capture.fields.front().first);
    }
  }
  for (const model::DraftRole& role : draft.roles) {
    const auto captures_id = [](const auto& step) { return model::lookup(step.capture, "id"); };
    if (!role.shared && std::ranges::any_of(role.setup, captures_id)) {
      hints.types.emplace_back(role.name, "id");
    }
  }
  return hints;
}

model::Draft Ledger::slice(std::set<std::string> actions, const Probe& probe) {
  model::Draft part{.app = {.base_path = draft.app.base_path}, .roles = draft.roles};
  for (model::DraftRole& role : part.roles) {
    role.shared = role.shared || (!probe.fresh_actors && has_password(role));
    role.comment.clear();
  }
  std::vector<std::string> waiting(actions.begin(), actions.end());
  std::set<std::string> types;
  while (!waiting.empty()) {
    const bool is_varied = probe.variant != nullptr && probe.variant->name == waiting.back();
    part.actions.push_back(is_varied ? *probe.variant : action(waiting.back()));
    waiting.pop_back();
    for (const model::DraftCapture& capture : part.actions.back().captures) {
      types.insert(capture.type);
    }
    // A model loads only if something in it captures each required type.
    for (const model::DraftRequirement& requirement : part.actions.back().requirements) {
      const auto recipe = recipes.find(requirement.type);
      if (recipe == recipes.end()) continue;
      const std::string& maker = recipe->second.back().action;
      if (actions.insert(maker).second) waiting.push_back(maker);
    }
  }
  std::ranges::copy_if(probe.readers, std::back_inserter(part.readers), [&](const auto& reader) {
    return types.contains(reader.name) || find_role(reader.name) != nullptr;
  });
  return part;
}

Run Ledger::run_once(const Script& script, const Probe& probe) {
  std::set<std::string> actions;
  for (const model::Call& call : script) {
    actions.insert(call.action);
  }
  const model::Draft part = slice(actions, probe);
  Recital recital(script);
  Run run = rig.run(part, recital);
  // An idle connection that the app had closed says nothing about the request.
  if (!run.stopped_by(engine::Stop::Cause::dropped_connection)) return run;
  Recital again(script);
  return rig.run(part, again);
}

Run Ledger::run(const Script& script, Probe probe) {
  Run first = run_once(script, probe);
  if (first.stopped_by(engine::Stop::Cause::model_error) && probe.readers.empty()) {
    // A request may use a field that only a reader gives.
    probe.readers = working_readers();
    if (!probe.readers.empty()) first = run_once(script, probe);
  }
  const auto is_kept = [](const auto& role) { return !role.shared && has_password(role); };
  if (probe.fresh_actors || std::ranges::none_of(draft.roles, is_kept) ||
      !may_stem_from_past(first, script)) {
    return first;
  }
  probe.fresh_actors = true;
  Run second = run_once(script, probe);
  if (second.last.status() != first.last.status()) rig.forget_sessions();
  return second;
}

std::string Ledger::fit_to_show(const std::string& text, std::size_t length) const {
  // With its tokens in it, a comment would differ from one trial to the next.
  static const Pattern token(R"(\b[a-z][0-9][a-z0-9]{10}\b)");
  static const Pattern credential(R"(\beyJ[\w.-]+|\b[A-Za-z0-9]{32,}\b)");
  const std::string redacted = bench.secrets.redact(text);
  const std::string masked = credential.replace_all(redacted, std::string(Secrets::mask));
  return printable(shorten(token.replace_all(masked, "…"), length));
}

std::string Ledger::quote(const Answer& answer) const {
  constexpr std::size_t longest_quote = 160;
  if (!answer.answered()) return "the request " + std::string(describe(answer.response.failure));
  const std::string words = fit_to_show(answer.words(), longest_quote);
  return fmt::format("{}{}{}", answer.status(), words.empty() ? "" : " ", words);
}

std::string Ledger::describe_trouble(const std::string& message) const {
  static const Pattern position(R"(^rook\.yaml:\d+:\d+: )");
  constexpr std::size_t longest_message = 200;
  return fit_to_show(position.replace_all(message, ""), longest_message);
}

void Ledger::note(std::string text) {
  if (std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
}

}  // namespace rook::mapper::trial
