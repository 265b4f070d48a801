#include "onboarding/onboarding.h"

#include <fmt/format.h>

#include "agents.h"
#include "model_file.h"
#include "onboarding/rules_step.h"
#include "onboarding/starter.h"
#include "rook/survey/mechanic.h"

namespace rook::pipeline {
namespace {

// It comes before anything is run or sent, but after what is plainly wrong with the repo.
[[noreturn]] void refuse_without_approver(const Site& site, const model::Model* model) {
  if (model == nullptr && site.starts_app()) {
    survey::guess_app(survey::scout(site.options().repo, nullptr));
  }
  const std::string file = model_file(site.options()).string();
  std::string situation = "rook was asked to propose rules";
  if (model == nullptr) {
    situation = fmt::format("there is no model at {}", file);
  } else if (model->actions.empty()) {
    situation = fmt::format("{} has no actions", file);
  } else if (!has_approved_rule(*model)) {
    situation = fmt::format("{} has no approved rule", file);
  }
  throw Error(fmt::format("{}, and there is no terminal in which to approve rules", situation),
              "Pass --auto to approve the rules that the code or the API description supports, or "
              "run rook in a terminal.");
}

}  // namespace

bool needs_proposals(const model::Model* model, const RunOptions& options) {
  if (model == nullptr || model->actions.empty() || options.propose) return true;
  return !has_approved_rule(*model) && options.search.rule_ids.empty();
}

void propose_model(Site& site, const model::Model* model, const RunOptions& options,
                   const Face& face) {
  if (face.user == nullptr && !options.approves_by_itself) refuse_without_approver(site, model);
  Secrets secrets;
  Study study{.site = site, .face = face, .secrets = secrets};
  if (model != nullptr) {
    study.text_on_disk = model->source.text;
    if (!is_sealed(model->source.text)) study.existing = model;
    study.named_description = site.render(*model, model->app.openapi);
  }

  const std::filesystem::path& repo = site.options().repo;
  const HiredAgent agent(site, options, secrets, face.listener);
  study.agent = agent.get();

  face.listener(Working{"Reading the repo"});
  survey::Survey survey = survey::scout(repo, study.agent);
  face.listener(Scouted{survey});
  Understanding understanding = understand(std::move(survey), study);
  face.listener(StepStarted{Step::rules});
  settle_rules(understanding, study);
  agent.tell_cost();
}

}  // namespace rook::pipeline
