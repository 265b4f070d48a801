#include "roles/briefing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "roles/citation.h"
#include "rook/repair/story.h"
#include "rook/support/text.h"
#include "rook/value/json.h"

namespace rook::repair {
namespace {

constexpr std::string_view evidence_prompt =
#include "embedded/evidence.md.inc"
    ;
constexpr std::string_view attempt_prompt =
#include "embedded/attempt.md.inc"
    ;
constexpr std::string_view objections_prompt =
#include "embedded/objections.md.inc"
    ;
constexpr std::string_view review_schema =
#include "embedded/review.schema.json.inc"
    ;

}  // namespace

std::string as_quote(const std::string& text) {
  std::string block = "> ";
  for (const char symbol : text.substr(0, text.find_last_not_of('\n') + 1)) {
    block += symbol;
    if (symbol == '\n') block += "> ";
  }
  return block;
}

std::string tell_evidence(const Dossier& dossier) {
  const Reproduction& reproduction = dossier.reproduction;
  std::string text = agent::fill_prompt(
      evidence_prompt,
      {{"rule", as_quote(tell_rule(dossier.counterexample.rule))},
       {"steps", as_quote(reproduction.steps)},
       {"log", as_quote(reproduction.log.empty() ? "(empty)" : reproduction.log)}});
  for (const Attempt& attempt : dossier.attempts) {
    text += agent::fill_prompt(
        attempt_prompt, {{"diff", as_quote(attempt.diff)}, {"verdict", as_quote(attempt.verdict)}});
  }
  return text;
}

std::string tell_diagnosis(const Diagnosis& diagnosis) {
  return as_quote(fmt::format("{}\n{}Files to change: {}", diagnosis.cause,
                              tell_citations(diagnosis.lines),
                              fmt::join(diagnosis.files_to_change, ", ")));
}

std::string tell_objections(const std::string& answer, const std::vector<std::string>& objections) {
  if (objections.empty()) return "";
  return agent::fill_prompt(
      objections_prompt,
      {{"answer", answer},
       {"objections", as_quote(fmt::format("- {}", fmt::join(objections, "\n- ")))}});
}

std::vector<std::filesystem::path> files_to_show(const Dossier& dossier,
                                                 const Diagnosis& diagnosis) {
  std::vector<std::filesystem::path> files(diagnosis.files_to_change.begin(),
                                           diagnosis.files_to_change.end());
  for (const Citation& citation : diagnosis.lines) {
    files.emplace_back(citation.file);
  }
  for (const SourceFile& file : dossier.survey.sources) {
    files.emplace_back(file.name);
  }
  files.push_back(std::filesystem::absolute(dossier.context.model().source.name));
  return files;
}

std::string words_of(const Value& text, const Dossier& dossier) {
  constexpr std::size_t longest = 1500;
  return shorten(printable(dossier.context.secrets.redact(text.as_text())), longest);
}

std::vector<std::string> ask_reviewer(const Dossier& dossier, const std::string& role,
                                      const std::string& prompt, const Diagnosis& diagnosis) {
  const auto answer = dossier.agent.ask({.role = role,
                                         .prompt = prompt,
                                         .schema = *try_parse_json(review_schema),
                                         .files = files_to_show(dossier, diagnosis)});
  std::vector<std::string> objections;
  if (!answer) return objections;
  for (const Value& objection : answer->find("objections")->as_list()) {
    if (!objection.as_text().empty()) objections.push_back(words_of(objection, dossier));
  }
  return objections;
}

}  // namespace rook::repair
