#include <fmt/format.h>

#include <algorithm>

#include "review/briefing.h"
#include "review/citations.h"
#include "review/corroboration.h"
#include "rook/model/load.h"
#include "rook/support/text.h"

namespace rook::lawmaker {
namespace {

constexpr std::string_view lawmaker_prompt =
#include "embedded/lawmaker.md.inc"
    ;
constexpr std::string_view lawmaker_schema =
#include "embedded/lawmaker.schema.json.inc"
    ;
constexpr std::string_view critic_prompt =
#include "embedded/rule-critic.md.inc"
    ;
constexpr std::string_view critic_schema =
#include "embedded/rule-critic.schema.json.inc"
    ;

constexpr std::size_t most_rules = 30;

std::string tidy_id(const std::string& text) {
  std::string id;
  for (const char symbol : lower_ascii(text.substr(0, 60))) {
    if (std::isalnum(static_cast<unsigned char>(symbol)) != 0) {
      id += symbol;
    } else if (!id.empty() && id.back() != '-') {
      id += '-';
    }
  }
  if (id.ends_with('-')) id.pop_back();
  return id.empty() ? "rule" : id;
}

Proposal read_proposal(const Value& answer, const Citations& citations) {
  Proposal proposal;
  model::DraftRule& rule = proposal.rule;
  rule = {.id = tidy_id(text_of(answer, "id")),
          .text = shorten(text_of(answer, "text"), 300),
          .kind = *model::parse_rule_kind(text_of(answer, "kind")),
          .when = text_of(answer, "when"),
          .check = text_of(answer, "check")};
  for (const Value& name : answer.find("scope")->as_list()) {
    rule.scope.push_back(name.as_text());
  }
  for (const Value& evidence : answer.find("evidence")->as_list()) {
    const auto line = evidence.find("line")->as_number().to_int().value_or(0);
    const std::string words = shorten(text_of(evidence, "words"), 200);
    rule.evidence.push_back(citations.cite(text_of(evidence, "file"),
                                           static_cast<int>(std::clamp<std::int64_t>(line, 0, 1e8)),
                                           words));
  }
  return proposal;
}

std::vector<Proposal> read_proposals(const Value& answer, const Citations& citations) {
  std::vector<Proposal> proposals;
  for (const Value& rule : answer.find("rules")->as_list()) {
    if (proposals.size() < most_rules) proposals.push_back(read_proposal(rule, citations));
  }
  return proposals;
}

std::vector<std::string> find_mistakes(const std::vector<Proposal>& proposals,
                                       const model::Model& model, const Citations& citations) {
  std::vector<std::string> mistakes;
  for (const Proposal& proposal : proposals) {
    const model::DraftRule& rule = proposal.rule;
    try {
      model::parse_model({"", model::add_to_model(model.source, {.rules = {rule}})});
    } catch (const SourceError& error) {
      const Diagnostic& first = error.diagnostics().front();
      mistakes.push_back(fmt::format("{}: {} ({})", rule.id, first.message, first.hint));
    }
    for (const std::string& evidence : rule.evidence) {
      if (const auto fault = citations.find_fault(evidence)) {
        mistakes.push_back(fmt::format("{}: {}", rule.id, *fault));
      }
    }
  }
  return mistakes;
}

std::vector<model::DraftRule> rules_of(const std::vector<Proposal>& proposals) {
  std::vector<model::DraftRule> rules;
  std::ranges::transform(proposals, std::back_inserter(rules), &Proposal::rule);
  return rules;
}

agent::Question with_sources(agent::Question question, const survey::Survey& survey) {
  for (const SourceFile& file : survey.sources) {
    question.files.emplace_back(file.name);
  }
  return question;
}

// The agent reads only its own rules again, so that its nonsense can't cost a built-in one.
void get_second_opinion(std::vector<Proposal>& proposals, const Court& court) {
  const auto answer = court.agent->ask(with_sources(
      make_question("rule-critic", critic_prompt, critic_schema, rules_of(proposals), court),
      court.material.survey));
  if (!answer) return;
  for (const Value& doubt : answer->find("doubts")->as_list()) {
    for (Proposal& proposal : proposals) {
      if (proposal.rule.id != text_of(doubt, "id")) continue;
      proposal.basis = Proposal::Basis::mined;
      proposal.rule.comment = "The agent has doubts: " + shorten(text_of(doubt, "reason"), 300);
    }
  }
}

}  // namespace

std::vector<Proposal> ask_for_rules(const Court& court, const std::vector<Proposal>& so_far) {
  if (court.agent == nullptr) return {};
  const Citations citations(court.material);
  agent::Question question = with_sources(
      make_question("lawmaker", lawmaker_prompt, lawmaker_schema, rules_of(so_far), court),
      court.material.survey);
  question.check = [&](const Value& answer) {
    return find_mistakes(read_proposals(answer, citations), court.material.model, citations);
  };
  const auto answer = court.agent->ask(question);
  if (!answer) return {};
  std::vector<Proposal> proposals = read_proposals(*answer, citations);
  const Corroboration corroboration(court.material);
  for (Proposal& proposal : proposals) {
    const auto doubt = corroboration.doubt_about(proposal.rule);
    proposal.basis = doubt ? Proposal::Basis::mined : Proposal::Basis::cited;
    proposal.rule.comment = doubt.value_or("");
  }
  if (!proposals.empty()) get_second_opinion(proposals, court);
  return proposals;
}

}  // namespace rook::lawmaker
