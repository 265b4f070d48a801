#include <fmt/format.h>

#include <algorithm>

#include "roles/briefing.h"
#include "roles/citation.h"
#include "rook/value/json.h"

namespace rook::repair {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view detective_prompt =
#include "embedded/detective.md.inc"
    ;
constexpr std::string_view detective_schema =
#include "embedded/detective.schema.json.inc"
    ;
constexpr std::string_view diagnosis_reviewer_prompt =
#include "embedded/diagnosis-reviewer.md.inc"
    ;

// The parts of an answer that the engine could confirm, and what is wrong with the rest.
class Confirmed {
 public:
  Confirmed(const Value& answer, const Dossier& dossier) : dossier_(dossier) {
    diagnosis.cause = words_of(*answer.find("cause"), dossier);
    if (diagnosis.cause.empty()) problems.emplace_back("`cause` is empty");
    for (const Value& claim : answer.find("lines")->as_list()) {
      add_lines(claim);
    }
    for (const Value& name : answer.find("files")->as_list()) {
      add_file(name_of(name));
    }
    if (diagnosis.lines.empty()) problems.emplace_back("`lines` cites nothing that exists");
    if (diagnosis.files_to_change.empty()) problems.emplace_back("`files` names none to change");
  }

  bool is_usable() const {
    return !diagnosis.cause.empty() && !diagnosis.lines.empty() &&
           !diagnosis.files_to_change.empty();
  }

  Diagnosis diagnosis;
  std::vector<std::string> problems;

 private:
  static std::string name_of(const Value& name) {
    return fs::path(name.as_text()).lexically_normal();
  }

  static int line_of(const Value& claim, const char* key) {
    const std::int64_t line = claim.find(key)->as_number().to_int().value_or(0);
    return static_cast<int>(std::clamp<std::int64_t>(line, 0, INT32_MAX / 2));
  }

  void add_lines(const Value& claim) {
    const Citation citation{.file = name_of(*claim.find("file")),
                            .first_line = line_of(claim, "first_line"),
                            .last_line = line_of(claim, "last_line"),
                            .remark = words_of(*claim.find("remark"), dossier_)};
    const auto file = dossier_.survey.has_file(citation.file) ? dossier_.source.read(citation.file)
                                                              : std::nullopt;
    if (!file) {
      problems.push_back(fmt::format("there is no file {}", citation.file));
      return;
    }
    const int lines = count_lines(file->content);
    if (citation.first_line < 1 || citation.last_line < citation.first_line ||
        citation.last_line > lines) {
      problems.push_back(fmt::format("{} has lines 1 to {}, so {}-{} do not exist", citation.file,
                                     lines, citation.first_line, citation.last_line));
      return;
    }
    diagnosis.lines.push_back(with_excerpt(citation, file->content, dossier_.context.secrets));
  }

  void add_file(const std::string& name) {
    std::optional<std::string> objection = dossier_.limits.objection_to(name);
    // Workflows, hooks and editors' tasks run outside any sandbox.
    const auto is_hidden = [](const fs::path& part) { return part.string().starts_with('.'); };
    if (!objection && std::ranges::any_of(fs::path(name), is_hidden)) {
      objection = "is a hidden file, and no source of the app";
    }
    std::error_code ignored;
    const bool is_there = fs::exists(fs::symlink_status(dossier_.source.folder() / name, ignored));
    if (!objection && is_there && !(dossier_.survey.has_file(name) && dossier_.source.read(name))) {
      objection = "is no committed source file";
    }
    if (objection) {
      problems.push_back(fmt::format("{} {}", name, *objection));
    } else if (std::ranges::count(diagnosis.files_to_change, name) == 0) {
      diagnosis.files_to_change.push_back(name);
    }
  }

  const Dossier& dossier_;
};

std::optional<Diagnosis> ask_detective(const Dossier& dossier, const std::string& objections) {
  const Diagnosis handlers = point_at_handlers(dossier.counterexample, dossier.context.model(),
                                               dossier.survey, dossier.context.secrets);
  const auto answer = dossier.agent.ask(
      {.role = "detective",
       .prompt = agent::fill_prompt(detective_prompt, {{"evidence", tell_evidence(dossier)},
                                                       {"handlers", tell_citations(handlers.lines)},
                                                       {"objections", objections}}),
       .schema = *try_parse_json(detective_schema),
       .files = files_to_show(dossier, handlers),
       .check = [&](const Value& given) { return Confirmed(given, dossier).problems; }});
  if (!answer) return std::nullopt;
  const Confirmed confirmed(*answer, dossier);
  return confirmed.is_usable() ? std::optional(confirmed.diagnosis) : std::nullopt;
}

std::vector<std::string> review(const Dossier& dossier, const Diagnosis& diagnosis) {
  const std::string prompt = agent::fill_prompt(
      diagnosis_reviewer_prompt,
      {{"evidence", tell_evidence(dossier)}, {"diagnosis", tell_diagnosis(diagnosis)}});
  return ask_reviewer(dossier, "diagnosis-reviewer", prompt, diagnosis);
}

}  // namespace

std::optional<Diagnosis> diagnose(const Dossier& dossier) {
  std::optional<Diagnosis> first = ask_detective(dossier, "");
  if (!first) return std::nullopt;
  first->doubts = review(dossier, *first);
  if (first->doubts.empty()) return first;

  auto second = ask_detective(dossier, tell_objections(tell_diagnosis(*first), first->doubts));
  if (!second) return first;
  second->doubts = review(dossier, *second);
  return second;
}

}  // namespace rook::repair
