#include "onboarding/rules_step.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model_file.h"
#include "onboarding/approval.h"
#include "rook/lawmaker/additions.h"
#include "rook/model/load.h"
#include "rook/support/encoding.h"
#include "rook/support/files.h"
#include "rook/support/folder_lock.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using lawmaker::Proposal;

constexpr const char* heading =
    "The model of this app for rook: how to start it, what may be sent, and the rules that must "
    "hold.\nOnly rules with `status: approved` are checked. After an edit, run `rook check`.";

template <typename Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

// Evidence quotes the repo and the app, either of which may hold a secret.
void redact(std::vector<lawmaker::Verdict>& verdicts, const Secrets& secrets) {
  for (lawmaker::Verdict& verdict : verdicts) {
    model::DraftRule& rule = verdict.proposal.rule;
    verdict.objection = secrets.redact(verdict.objection);
    if (verdict.passed() && secrets.redact(rule.when + rule.check) != rule.when + rule.check) {
      verdict.objection = "its check holds a secret";
    }
    rule.text = secrets.redact(rule.text);
    for (std::string& evidence : rule.evidence) {
      evidence = secrets.redact(evidence);
    }
  }
}

// One that the search would stop at, with a run that proves nothing.
void switch_off_refused_actions(model::Draft& draft, const lawmaker::Material& material) {
  constexpr std::size_t enough_to_tell = 20;
  std::map<std::string, std::pair<std::size_t, bool>> sent_and_accepted;
  for (const search::Recording& recording : material.traffic) {
    for (const search::RecordedStep& step : recording.steps) {
      for (const model::Call& call : step.record.step.calls) {
        auto& [sent, is_excused] = sent_and_accepted[call.action];
        ++sent;
        is_excused = is_excused || call.ok || call.status.value_or(500) >= 500;
      }
    }
  }
  for (const auto& [name, tally] : sent_and_accepted) {
    const auto [sent, is_excused] = tally;
    const bool is_new = std::ranges::count(draft.actions, name, &model::DraftAction::name) > 0;
    if (is_new || is_excused || sent < enough_to_tell) continue;
    if (material.model.find_action(name)->expect_refused) continue;
    draft.actions.push_back({.name = name,
                             .weight = 0,
                             .comment = fmt::format("Refused all {} times in the trial.", sent)});
  }
}

std::vector<std::string> broken_in_trial(const std::vector<lawmaker::Verdict>& verdicts) {
  std::vector<std::string> ids;
  for (const lawmaker::Verdict& verdict : verdicts) {
    if (verdict.passed() && verdict.broke) ids.push_back(verdict.proposal.rule.id);
  }
  return ids;
}

// Else a run could end in "all rules held" with a likely bug in plain sight.
void tell_of_unchecked_leads(std::vector<std::string> leads, const std::vector<Proposal>& proposals,
                             const Study& study) {
  for (const Proposal& proposal : proposals) {
    if (proposal.rule.status != model::RuleStatus::proposed) std::erase(leads, proposal.rule.id);
  }
  if (leads.empty()) return;
  study.notice(
      fmt::format("the trial broke {} that the search will not check: {}. If the app promises "
                  "one, approve it and run rook again.",
                  counted(leads.size(), "proposed rule"), fmt::join(leads, ", ")));
}

void save(const SourceFile& file, const Study& study) {
  constexpr std::size_t most_bytes = 64 << 20;
  const FolderLock lock(fs::path(file.name).parent_path());
  if (study.text_on_disk) {
    if (read_source(file.name, most_bytes).text != *study.text_on_disk) {
      throw Error(
          fmt::format("{} changed while rook was working, so it is left as it is", file.name),
          "Run rook again.");
    }
    rewrite_text(file.name, file.text);
  } else if (!write_new_file(file.name, file.text)) {
    throw Error(
        fmt::format("{} appeared while rook was working, so it is left as it is", file.name),
        "Run rook again.");
  }
  if (study.site.options().model) return;
  study.site.add_to_workspace("rook" / fs::path(file.name).filename());
}

}  // namespace

void settle_rules(Understanding& understanding, const Study& study) {
  const Listener& listener = study.face.listener;
  model::Draft& draft = understanding.draft;
  draft.comment = heading;
  const model::Model mapped = model::parse_model(study.compose(draft));
  engine::Target& target = *understanding.app.target;

  listener(Working{"Watching how the app behaves"});
  const auto traffic = lawmaker::record_traffic(mapped, target, study.secrets);
  const auto& description = understanding.description;
  const lawmaker::Material material{mapped, understanding.survey,
                                    description ? &*description : nullptr, traffic};
  const lawmaker::Court court{material, target, study.agent, study.secrets,
                              [&] { listener(Working{"Trying rules on the app"}); }};

  listener(Working{"Proposing rules"});
  std::vector<Proposal> proposals = lawmaker::propose_rules(material);
  append(proposals, lawmaker::ask_for_rules(court, proposals));
  std::vector<lawmaker::Verdict> verdicts = lawmaker::criticise(std::move(proposals), court);
  redact(verdicts, study.secrets);
  listener(RulesHeard{verdicts});
  const std::vector<std::string> leads = broken_in_trial(verdicts);
  proposals = approve(std::move(verdicts), study.face.user, court);
  lawmaker::add_proposals(draft, proposals);

  listener(Working{"Planning the search"});
  const model::Model with_rules = model::parse_model(study.compose(draft));
  lawmaker::set_weights(draft.actions, with_rules, court);
  append(draft.scenarios, lawmaker::design_scenarios(with_rules, court));
  if (study.existing != nullptr && !has_approved_rule(*study.existing)) {
    switch_off_refused_actions(draft, material);
  }

  const model::Model finished = model::parse_model(study.compose(draft));
  if (finished.source.text != study.text_on_disk) save(finished.source, study);
  listener(RulesSaved{finished.source.name, proposals});
  tell_of_unchecked_leads(leads, proposals, study);
}

}  // namespace rook::pipeline
