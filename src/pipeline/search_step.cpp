#include "search_step.h"

#include <fmt/format.h>

#include <algorithm>

#include "keeper.h"
#include "problems.h"
#include "rook/evidence/proof.h"
#include "rook/evidence/store.h"
#include "rook/support/hash.h"
#include "rook/support/random.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

using model::RuleStatus;

void check_rule_ids(const model::Model& model, const std::vector<std::string>& ids) {
  std::vector<std::string> known;
  for (const model::Rule& rule : model.rules) {
    known.push_back(rule.id);
  }
  for (const std::string& id : ids) {
    const model::Rule* rule = model.find_rule(id);
    if (rule == nullptr)
      throw Error(fmt::format("the model has no rule '{}'", id), suggest(id, known));
    if (rule->status != RuleStatus::approved) {
      throw Error(
          fmt::format("rule '{}' is {}, not approved", id, to_string(rule->status)),
          fmt::format("Set `status: approved` at {}:{}.", model.source.name, rule->position.line));
    }
  }
}

}  // namespace

SearchStep::SearchStep(Project& project, const SearchOptions& options, const Listener& listener)
    : project_(project), listener_(listener) {
  const model::Model& model = project.model();
  // Short enough to type.
  outcome_.seed = options.seed.value_or(unpredictable_seed() % 1'000'000);
  outcome_.workers =
      std::min(options.workers.value_or(search::default_workers()), search::max_workers);

  outcome_.model_file = model.source.name;
  outcome_.model_hash = model.hash;
  outcome_.shard = options.shard;

  const auto [shard, shards] = options.shard;
  const std::int64_t sequences = options.sequences.value_or(model.search.sequences);
  settings_ = {.seed = shards == 1 ? outcome_.seed : hash_of(outcome_.seed, shard),
               .sequences = sequences / shards + (sequences % shards != 0 ? 1 : 0),
               .seconds = options.seconds.value_or(model.search.seconds),
               .workers = outcome_.workers,
               .guidance = options.guidance};
  for (const model::Action& action : model.actions) {
    outcome_.actions.push_back({.name = action.name, .expects_refusal = action.expect_refused});
  }
  choose_rules(options.rule_ids);
  choose_starting_points();
}

void SearchStep::choose_rules(const std::vector<std::string>& ids) {
  const model::Model& model = project_.model();
  check_rule_ids(model, ids);
  for (const model::Rule& rule : model.rules) {
    outcome_.rules.push_back({.id = rule.id, .text = rule.text, .position = rule.position});
    const bool is_wanted = ids.empty() || std::ranges::count(ids, rule.id) > 0;
    if (rule.status != RuleStatus::approved || !is_wanted) continue;
    if (rule.builtin == model::Builtin::durable && !project_.starts_app()) {
      needs_restarts_ = true;
      tell(Notice{fmt::format("rule '{}' is skipped: it needs a restart", rule.id)});
      continue;
    }
    outcome_.rules.back().status = RuleOutcome::Status::unchecked;
    rules_.push_back(&rule);
  }
  const bool reads_entities = std::ranges::any_of(model.readers, &model::Reader::reads_entity);
  if (!reads_entities &&
      std::ranges::count(rules_, model::Builtin::serializable, &model::Rule::builtin) > 0) {
    tell(
        Notice{"no entity has a reader under `state`, so `serializable` compares only which "
               "requests were accepted and what they captured"});
  }
  if (project_.starts_app()) return;
  if (model.search.restart_fault) {
    tell(Notice{"the `restart` fault is left out, since rook did not start the app"});
  }
  if (model.app.reset_by_restart) {
    tell(Notice{"`reset: restart` is left out, since rook did not start the app"});
  }
}

void SearchStep::choose_starting_points() {
  for (const auto& file : evidence::Store(project_.repo()).files()) {
    // A damaged file is an error. One that the model has outgrown is not.
    if (!evidence::load_counterexample(file).scanned_module.empty()) continue;
    try {
      start_from(evidence::load_counterexample(file, &project_.model()).steps);
    } catch (const SourceError& misfit) {
      tell(Notice{fmt::format("{} no longer fits the model and is left out: {}", file.string(),
                              misfit.diagnostics().front().message)});
    }
  }
  for (const model::Scenario& scenario : project_.model().scenarios) {
    start_from(scenario.steps);
  }
}

void SearchStep::start_from(model::Sequence steps) {
  if (std::ranges::count(settings_.starting_points, steps) > 0) return;
  settings_.starting_points.push_back(std::move(steps));
}

void SearchStep::tell(const Event& event) {
  if (const auto* notice = std::get_if<Notice>(&event)) outcome_.notices.push_back(notice->text);
  listener_(event);
}

RunOutcome SearchStep::run(bool app_is_open) {
  try {
    if (rules_.empty() && needs_restarts_) {
      throw Error("every approved rule needs a restart, so none can be checked under --base-url",
                  "Leave out --base-url, so that rook starts the app from `app.start`.");
    }
    if (rules_.empty()) {
      throw Error("there is no approved rule to check",
                  fmt::format("Add one under `rules` in {}, or set `status: approved` on one.",
                              project_.model().source.name));
    }
    if (!app_is_open) project_.open_app([this](const Event& event) { tell(event); });
    search();
  } catch (const Error& error) {
    outcome_.problems.push_back({error.what(), error.hint()});
  }
  return std::move(outcome_);
}

void SearchStep::search() {
  search::Hooks hooks;
  hooks.judge = [this](auto& executor, const auto& suspect) { return judge(executor, suspect); };
  hooks.notice = [this](const std::string& text) { tell(Notice{text}); };
  hooks.progress = [this](const search::Result& result) {
    const auto broken =
        static_cast<std::size_t>(std::ranges::count_if(result.rules, &search::RuleTally::broken));
    tell(SearchProgress{result.effort, result.rules.size() - broken, broken});
  };
  if (project_.starts_app()) {
    hooks.start_instance = [this](const auto& cancel) {
      return project_.launcher()->start(cancel);
    };
  }
  tell(StepStarted{Step::search});
  tell(SearchStarted{outcome_.seed, rules_.size(), settings_.sequences, settings_.seconds,
                     settings_.workers});
  engine::Context& context = project_.context();
  const search::Result result =
      search::search(context, project_.target(), rules_, settings_, hooks);

  outcome_.effort = result.effort;
  outcome_.steps = result.steps;
  outcome_.inconclusive = result.inconclusive;
  outcome_.instances = result.instances;
  outcome_.skipped_fields = context.skipped_fields(model::Builtin::serializable);
  outcome_.problems = find_problems(result, context);
  outcome_.actions.clear();
  for (const search::ActionTally& tally : result.actions) {
    outcome_.actions.push_back(pipeline::outcome_of(tally));
  }
  for (const search::RuleTally& tally : result.rules) {
    outcome_of(*tally.rule).status = status_of(tally);
    outcome_of(*tally.rule).checks = tally.checks;
  }
}

search::Ruling SearchStep::judge(engine::Executor& executor, const search::Suspect& suspect) {
  const model::Rule& rule = *suspect.broken.rule;
  tell(StepStarted{Step::shrink});
  evidence::Proof proof = evidence::prove(executor, suspect, [&](std::size_t steps) {
    tell(Shrinking{rule.id, steps});
  });
  if (!proof.counterexample) return proof.ruling;

  Finding finding{.counterexample = std::move(*proof.counterexample),
                  .steps_before = proof.steps_before,
                  .found_after = suspect.found_after,
                  .minimal_after_seconds = suspect.found_after.seconds + proof.seconds_to_minimal};
  finding.counterexample.seed = outcome_.seed;
  keep_finding(project_, finding, [this](const Event& event) { tell(event); });
  tell(Found{finding});
  outcome_of(rule).finding = std::move(finding);
  return proof.ruling;
}

RuleOutcome& SearchStep::outcome_of(const model::Rule& rule) {
  return *std::ranges::find(outcome_.rules, rule.id, &RuleOutcome::id);
}

}  // namespace rook::pipeline
