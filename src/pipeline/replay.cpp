#include <fmt/format.h>

#include "rook/evidence/store.h"
#include "search_step.h"

namespace rook::pipeline {
namespace {

using evidence::Counterexample;
using Verdict = evidence::Replay::Verdict;

ExitCode replay_one(Project& project, const Counterexample& stored, const ReplayOptions& options,
                    const Listener& listener) {
  if (!stored.model_hash.empty() && stored.model_hash != project.model().hash) {
    listener(Notice{fmt::format(
        "the model has changed since {} was saved; its stored rule is checked on today's actions",
        stored.id)});
  }
  listener(Replaying{stored});
  const evidence::Replay replay = evidence::replay(project.context(), project.target(), stored,
                                                   {.times = options.times,
                                                    .searches_around = !options.exact,
                                                    .workers = search::default_workers()});
  listener(Replayed{stored, replay});
  if (replay.verdict == Verdict::broken) return ExitCode::broken;
  return replay.verdict == Verdict::held ? ExitCode::held : ExitCode::proves_nothing;
}

}  // namespace

ExitCode replay(const ProjectOptions& project_options, const ReplayOptions& options,
                const Face& face) {
  const Listener& listener = face.listener;
  Site site(project_options, face.user);
  Project project(site, load_project_model(project_options));
  const evidence::Store store(project.repo());
  const auto files =
      options.counterexample ? std::vector{store.find(*options.counterexample)} : store.files();
  if (files.empty()) {
    throw Error("there is no saved counterexample to replay",
                "`rook run` saves them under rook/counterexamples/; --repo names another project.");
  }

  // One unusable file must not hide that another finding is still broken.
  ExitCode code = ExitCode::held;
  std::vector<Counterexample> usable;
  for (const auto& file : files) {
    try {
      usable.push_back(evidence::load_counterexample(file, &project.model()));
    } catch (const Error& error) {
      if (files.size() == 1) throw;
      code = ExitCode::proves_nothing;
      const evidence::Replay unread{.verdict = Verdict::proves_nothing, .reason = error};
      listener(Replayed{{.id = file.stem().string()}, unread});
    }
  }
  if (!usable.empty()) project.open_app(listener);
  for (const Counterexample& stored : usable) {
    code = worst_of(code, replay_one(project, stored, options, listener));
  }
  return code;
}

VerifyOutcome verify(const ProjectOptions& project_options, const ReplayOptions& replay_options,
                     const SearchOptions& search_options, const Face& face) {
  const Listener& listener = face.listener;
  Site site(project_options, face.user);
  Project project(site, load_project_model(project_options));
  const auto file = evidence::Store(project.repo()).find(*replay_options.counterexample);
  const Counterexample stored = evidence::load_counterexample(file, &project.model());
  SearchStep search(project, search_options, listener);
  search.start_from(stored.steps);

  project.open_app(listener);
  VerifyOutcome outcome{.replayed = replay_one(project, stored, replay_options, listener)};
  if (outcome.replayed == ExitCode::held) outcome.search = search.run(true);
  return outcome;
}

}  // namespace rook::pipeline
