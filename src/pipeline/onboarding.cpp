#include "onboarding.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "model_file.h"
#include "rook/support/random.h"
#include "rook/survey/mechanic.h"
#include "rules_step.h"
#include "starter.h"

namespace rook::pipeline {
namespace {

std::string choose_agent(const RunOptions& options, const std::filesystem::path& repo, User* user) {
  if (auto name = agent::chosen_name(options.agent, app::rook_home())) return *name;
  if (user == nullptr) return "none";
  const auto offers = agent::find_agents(app::rook_home(), repo);
  return offers.empty() ? "none" : user->choose_agent(offers);
}

// Outside the workspace, which the app can write to and which is soon removed.
std::filesystem::path new_transcript_folder() {
  return app::rook_home() / "transcripts" /
         fmt::format("{:%Y%m%d-%H%M%S}-{:04x}", fmt::gmtime(std::time(nullptr)),
                     unpredictable_seed() & 0xffff);
}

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
    study.named_description = model->app.openapi;
  }

  const std::filesystem::path& repo = site.options().repo;
  const auto transcript = new_transcript_folder();
  const auto notice = [&](const std::string& text) { study.notice(text); };
  const auto agent = agent::open_agent(choose_agent(options, repo, face.user),
                                       {repo, app::rook_home(), transcript, secrets, notice});
  study.agent = agent.get();

  face.listener(Working{"Reading the repo"});
  survey::Survey survey = survey::scout(repo, study.agent);
  face.listener(Scouted{survey});
  Understanding understanding = understand(std::move(survey), study);
  face.listener(StepStarted{Step::rules});
  settle_rules(understanding, study);
  if (agent && !agent->describe_cost().empty()) {
    face.listener(AgentUsed{agent->describe_cost(), transcript});
  }
}

}  // namespace rook::pipeline
