#include "review/corroboration.h"

#include <fmt/format.h>

#include <algorithm>

#include "infer/code/tokens.h"
#include "infer/traffic/tally.h"
#include "rook/support/splitting.h"
#include "rook/survey/pattern.h"

namespace rook::lawmaker {
namespace {

using infer::Phrase;
using infer::Token;
using infer::Vocabulary;

constexpr std::size_t lines_around = 8;

const Vocabulary claims(
    "not never no only must always most least exceed above below up_to more less equal sum total "
    "enough insufficient already once unique final minimum maximum min max check assert require");
const Vocabulary ones("1 one once single twice again already unique duplicate");

struct Evidence {
  std::string quoted;
  std::string surroundings;  // With the lines around each quotation.
};

Evidence evidence_of(const model::DraftRule& rule, const survey::Survey& survey) {
  static const survey::Pattern from_file(R"((?s)^([^:]+):(\d{1,9}): (.*))");
  Evidence evidence;
  for (const std::string& citation : rule.evidence) {
    const auto match = from_file.find(citation);
    evidence.quoted += (match ? (*match)[3] : citation) + '\n';
    const SourceFile* file = match ? survey.find_file((*match)[1]) : nullptr;
    if (file == nullptr) continue;
    const auto lines = lines_of(file->text);
    const std::size_t line = std::stoul((*match)[2]);
    const std::size_t end = std::min(line + lines_around, lines.size());
    for (std::size_t at = line - std::min(line, lines_around); at < end; ++at) {
      evidence.surroundings += fmt::format("{}\n", lines[at]);
    }
  }
  evidence.surroundings += evidence.quoted;
  return evidence;
}

std::vector<Token> tokens_of(const std::string& text) {
  std::vector<Token> tokens;
  infer::tokenise(text, tokens);
  return tokens;
}

// `paid` in `order.paid`, but not a function, a type in `all.order`, or a name of rook's own.
bool is_apps_field(const std::vector<Token>& tokens, std::size_t at) {
  if (at < 2 || !tokens[at].is_name() || !tokens[at - 1].is(".")) return false;
  if (at + 1 < tokens.size() && tokens[at + 1].is_any({"(", "."})) return false;
  return !tokens[at].text.starts_with('_') && !tokens[at].is_any({"id", "action", "actor"}) &&
         !tokens[at - 2].is_any({"all", "before", "response", "refs", "captures"});
}

bool has_number(const Phrase& words, const std::string& number) {
  if (number == "0" || (number == "1" && words.has(ones))) return true;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto spelled = words.from(at, 1).leading_number();
    if (spelled && spelled == Number::parse(number)) return true;
  }
  return false;
}

// A line that only sets or reads a field promises nothing about it.
bool makes_a_claim(const std::string& quoted, const std::vector<Token>& check) {
  const auto tokens = tokens_of(quoted);
  const bool computes = infer::has_any(check, {"+", "-", "*", "sum"}) &&
                        infer::has_any(tokens, {"+", "-", "*", "+=", "-="});
  return computes || infer::has_any(tokens, {"<", "<=", ">", ">=", "==", "!=", "if"}) ||
         Phrase(quoted).has(claims);
}

std::size_t breaks_if_lenient(model::DraftRule rule, const std::vector<infer::Moment>& moments) {
  static const survey::Pattern strict("([<>])([^=])");
  rule.check = strict.replace_all(rule.check, R"(\1=\2)");
  return infer::tally_of(rule, moments).breaks;
}

}  // namespace

Corroboration::Corroboration(const Material& material)
    : material_(material), moments_(infer::moments_of(material.model, material.traffic)) {}

std::optional<std::string> Corroboration::doubt_about(const model::DraftRule& rule) const {
  if (rule.evidence.empty() || rule.scope.empty()) return "It has no evidence.";
  const auto doubt = doubt_from_evidence(rule);
  return doubt ? doubt : doubt_from_traffic(rule);
}

std::optional<std::string> Corroboration::doubt_from_evidence(const model::DraftRule& rule) const {
  const Evidence evidence = evidence_of(rule, material_.survey);
  const Phrase surroundings(evidence.surroundings);
  const auto tokens = tokens_of(rule.when + " " + rule.check);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& text = tokens[at].text;
    if (is_apps_field(tokens, at) && !surroundings.mentions(Phrase(text))) {
      return fmt::format("Its evidence says nothing of `{}`.", text);
    }
    const bool is_status = at >= 4 && tokens[at - 4].is("response") && tokens[at - 2].is("status");
    if (tokens[at].kind == Token::Kind::number && !is_status &&
        !has_number(Phrase(evidence.quoted), text)) {
      return fmt::format("The number {} is not in its evidence.", text);
    }
  }
  if (!makes_a_claim(evidence.quoted, tokens)) return "Its evidence sets no limit or condition.";
  return std::nullopt;
}

std::optional<std::string> Corroboration::doubt_from_traffic(model::DraftRule rule) const {
  if (rule.kind == model::RuleKind::builtin) return "Builtins are rook's own to propose.";
  if (rule.scope.front() == "any") {
    rule.scope.clear();
    for (const model::Action& action : material_.model.actions) {
      rule.scope.push_back(action.name);
    }
  }
  const infer::Tally tally = infer::tally_of(rule, moments_);
  if (tally.ordinary_breaks == 0) return std::nullopt;
  // An app that lacks a guard accepts the request every time. But were that the guard's own line,
  // the app would have it.
  const bool is_refusal = rule.check == "!response.ok";
  if (is_refusal && !infer::has_any(tokens_of(evidence_of(rule, material_.survey).quoted),
                                    {"<", "<=", ">", ">=", "==", "!="})) {
    return std::nullopt;
  }
  if (tally.changes_withstood < tally.ordinary_breaks / 2 + 1 || tally.breaks_at_first_sight > 0) {
    return "The app's everyday use breaks it, so it may misread the app.";
  }
  if (breaks_if_lenient(rule, moments_) < tally.breaks) {
    return "It breaks where the two sides are equal, which its evidence may allow.";
  }
  return std::nullopt;
}

}  // namespace rook::lawmaker
