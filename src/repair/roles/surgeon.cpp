#include <fmt/format.h>

#include <algorithm>

#include "roles/briefing.h"
#include "roles/edits.h"
#include "rook/value/json.h"

namespace rook::repair {
namespace {

constexpr std::string_view surgeon_prompt =
#include "embedded/surgeon.md.inc"
    ;
constexpr std::string_view surgeon_schema =
#include "embedded/surgeon.schema.json.inc"
    ;
constexpr std::string_view fix_reviewer_prompt =
#include "embedded/fix-reviewer.md.inc"
    ;

std::string diff_of(const Draft& draft, const Dossier& dossier) {
  return git::write_patch(draft.patch, dossier.source.reader());
}

// The limits come first: whether a quotation fits would tell what a forbidden file holds.
Draft read_draft(const Value& answer, const Dossier& dossier, const Diagnosis& diagnosis) {
  std::vector<Edit> edits;
  git::Changes touched;
  for (const Value& edit : answer.find("edits")->as_list()) {
    const auto file = std::filesystem::path(edit.find("file")->as_text()).lexically_normal();
    edits.push_back({file, edit.find("find")->as_text(), edit.find("replace")->as_text()});
    if (std::ranges::count(touched, file, &git::FileChange::path) == 0) touched.push_back({file});
  }
  Draft draft{.faults = dossier.limits.violations(touched, &diagnosis.files_to_change)};
  if (!draft.faults.empty()) return draft;

  Edited edited = apply_edits(edits, dossier.source.reader());
  if (!edited.problems.empty()) return {.faults = std::move(edited.problems)};
  if (edited.patch.empty()) return {.faults = {"the edits change nothing"}};
  draft.patch = std::move(edited.patch);
  if (std::ranges::count(dossier.attempts, diff_of(draft, dossier), &Attempt::diff) > 0) {
    draft.faults.emplace_back("this very patch was tried before, and failed");
  }
  return draft;
}

std::optional<Draft> ask_surgeon(const Dossier& dossier, const Diagnosis& diagnosis,
                                 const std::string& objections) {
  const auto answer = dossier.agent.ask(
      {.role = "surgeon",
       .prompt = agent::fill_prompt(surgeon_prompt, {{"evidence", tell_evidence(dossier)},
                                                     {"diagnosis", tell_diagnosis(diagnosis)},
                                                     {"objections", objections}}),
       .schema = *try_parse_json(surgeon_schema),
       .files = files_to_show(dossier, diagnosis),
       .check = [&](const Value& given) { return read_draft(given, dossier, diagnosis).faults; }});
  if (!answer) return std::nullopt;
  return read_draft(*answer, dossier, diagnosis);
}

std::vector<std::string> review(const Dossier& dossier, const Diagnosis& diagnosis,
                                const Draft& draft) {
  const std::string prompt =
      agent::fill_prompt(fix_reviewer_prompt, {{"evidence", tell_evidence(dossier)},
                                               {"diagnosis", tell_diagnosis(diagnosis)},
                                               {"diff", as_quote(diff_of(draft, dossier))}});
  return ask_reviewer(dossier, "fix-reviewer", prompt, diagnosis);
}

}  // namespace

std::optional<Draft> write_fix(const Dossier& dossier, const Diagnosis& diagnosis) {
  std::optional<Draft> first = ask_surgeon(dossier, diagnosis, "");
  if (!first || !first->faults.empty()) return first;
  first->objections = review(dossier, diagnosis, *first);
  if (first->objections.empty()) return first;

  auto second = ask_surgeon(dossier, diagnosis,
                            tell_objections(as_quote(diff_of(*first, dossier)), first->objections));
  if (!second || !second->faults.empty() || second->patch == first->patch) return first;
  second->objections = review(dossier, diagnosis, *second);
  return second;
}

}  // namespace rook::repair
