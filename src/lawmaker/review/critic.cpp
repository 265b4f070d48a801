#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>

#include "review/canonical.h"
#include "review/citations.h"
#include "review/hearing.h"
#include "review/tautology.h"
#include "rook/model/load.h"

namespace rook::lawmaker {
namespace {

// The traffic has all other actions already.
constexpr double weight_on_trial = 4;

// The model with every rule that has no objection yet.
model::Model load_with(std::span<const Verdict> verdicts, const model::Model& base) {
  std::vector<Proposal> proposals;
  for (const Verdict& verdict : verdicts) {
    if (!verdict.passed()) continue;
    Proposal& proposal = proposals.emplace_back(verdict.proposal);
    const bool is_durable = model::parse_builtin(proposal.rule.check) == model::Builtin::durable;
    proposal.rule.status = is_durable ? model::RuleStatus::proposed : model::RuleStatus::approved;
    for (model::DraftAction& action : proposal.actions) {
      action.expect_refused = false;
      action.weight = weight_on_trial;
    }
  }
  return model::parse_model(
      {base.source.name, model::add_to_model(base.source, additions_for(proposals))});
}

// By halves, since a large model is slow to load once for each rule.
void object_to_malformed(std::span<Verdict> verdicts, const model::Model& base) {
  try {
    load_with(verdicts, base);
  } catch (const SourceError& error) {
    if (verdicts.size() == 1) {
      verdicts.front().objection = "it can't be evaluated: " + error.diagnostics().front().message;
    } else if (!verdicts.empty()) {
      object_to_malformed(verdicts.first(verdicts.size() / 2), base);
      object_to_malformed(verdicts.subspan(verdicts.size() / 2), base);
    }
  }
}

void make_ids_unique(std::vector<Proposal>& proposals, const model::Model& base) {
  std::set<std::string> taken;
  for (const model::Rule& rule : base.rules) {
    taken.insert(rule.id);
  }
  for (Proposal& proposal : proposals) {
    const std::string stem = proposal.rule.id;
    for (int number = 2; !taken.insert(proposal.rule.id).second; ++number) {
      proposal.rule.id = fmt::format("{}-{}", stem, number);
    }
  }
}

std::string objection_to_evidence(const Proposal& proposal, const Citations& citations) {
  for (const std::string& evidence : proposal.rule.evidence) {
    if (const auto fault = citations.find_fault(evidence)) {
      return "its evidence is not there: " + *fault;
    }
  }
  return {};
}

std::string objection_to_logic(const model::Rule& rule) {
  if (cannot_fail(rule)) return "it can't fail: its check is true whatever the app does";
  if (ignores_the_app(rule)) return "the app has no say in it: it reads no reply and no entity";
  return {};
}

void object_to_repeats(std::vector<Verdict>& verdicts, const model::Model& model,
                       const model::Model& base) {
  // Of two that say the same, the one with the better evidence stays.
  std::vector<Verdict*> best_first;
  for (Verdict& verdict : verdicts) {
    if (verdict.passed()) best_first.push_back(&verdict);
  }
  std::ranges::stable_sort(best_first, {}, [](const Verdict* one) { return one->proposal.basis; });
  std::vector<const model::Rule*> kept;
  for (const model::Rule& rule : base.rules) {
    kept.push_back(&rule);
  }
  for (Verdict* verdict : best_first) {
    const model::Rule& rule = *model.find_rule(verdict->proposal.rule.id);
    const auto earlier =
        std::ranges::find_if(kept, [&](const auto* other) { return repeats(rule, *other); });
    if (earlier == kept.end()) {
      kept.push_back(&rule);
    } else {
      verdict->objection = fmt::format("it repeats rule '{}'", (*earlier)->id);
    }
  }
}

}  // namespace

bool Verdict::needs_no_person() const {
  if (!passed() || proposal.basis == Proposal::Basis::mined) return false;
  return model::parse_builtin(proposal.rule.check) != model::Builtin::durable;
}

std::vector<Verdict> criticise(std::vector<Proposal> proposals, const Court& court) {
  const model::Model& base = court.material.model;
  make_ids_unique(proposals, base);
  const Citations citations(court.material);
  std::vector<Verdict> verdicts;
  for (Proposal& proposal : proposals) {
    std::string objection = objection_to_evidence(proposal, citations);
    verdicts.push_back({std::move(proposal), std::move(objection)});
  }
  object_to_malformed(verdicts, base);

  const model::Model model = load_with(verdicts, base);
  for (Verdict& verdict : verdicts) {
    if (!verdict.passed()) continue;
    verdict.objection = objection_to_logic(*model.find_rule(verdict.proposal.rule.id));
  }
  object_to_repeats(verdicts, model, base);
  hear(verdicts, load_with(verdicts, base), court);
  return verdicts;
}

}  // namespace rook::lawmaker
