#include "fix/fixing.h"
#include "keeper.h"
#include "model_file.h"
#include "onboarding/onboarding.h"
#include "rook/app/piles.h"
#include "rook/model/load.h"
#include "rook/pipeline/pipeline.h"
#include "search_step.h"

namespace rook::pipeline {

std::filesystem::path locate_repo(const std::filesystem::path& repo, const Listener& listener) {
  if (!ship::is_remote(repo)) return repo;
  listener(Working{"Fetching the repo"});
  app::trim(app::Pile::clones, app::rook_home());
  return ship::fetch(repo, app::rook_home());
}

RunOutcome run(const ProjectOptions& project_options, const RunOptions& options, const Face& face) {
  // A slip in the agent's name is told even if no agent is needed.
  if (options.agent) agent::chosen_name(options.agent, app::rook_home());
  Site site(project_options, face.user);
  face.listener(StepStarted{Step::understand});
  std::optional<model::Model> model;
  if (const auto file = find_model_file(project_options)) {
    model = model::load_model(*file, model::Actions::optional);
  }
  if (const model::Model* found = model ? &*model : nullptr; needs_proposals(found, options)) {
    try {
      propose_model(site, found, options, face);
    } catch (const SourceError&) {
      throw;
    } catch (const Error& error) {
      return {.problems = {{error.what(), error.hint()}}, .shard = options.search.shard};
    }
    model = load_project_model(project_options);
  }
  Project project(site, std::move(*model));
  finish_earlier_saves(project, face.listener);
  RunOutcome outcome = SearchStep(project, options.search, face.listener).run(false);
  fix_findings(project, outcome, options, face);
  return outcome;
}

}  // namespace rook::pipeline
