#include "rook/report/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "ci/names.h"
#include "ci/words.h"
#include "rook/evidence/witness.h"
#include "rook/support/text.h"
#include "shard_files.h"

namespace rook::report {
namespace {

using pipeline::ActionOutcome;
using pipeline::Problem;
using pipeline::RuleOutcome;
using pipeline::RunOutcome;
using Status = RuleOutcome::Status;

// Where each rule or action of the merged report is, by name.
using Places = std::map<std::string, std::size_t>;

// The item of that name, which is added if there is none.
template <typename Item>
Item& entry(std::vector<Item>& items, Places& places, std::string Item::*key,
            const std::string& name) {
  const auto [place, is_new] = places.try_emplace(name, items.size());
  if (is_new) items.emplace_back().*key = name;
  return items[place->second];
}

void add_new(std::vector<std::string>& texts, const std::vector<std::string>& more) {
  for (const std::string& text : more) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
}

// What one search of all the shards' sequences would have said.
Status stronger(Status one, Status other) {
  constexpr std::array order{Status::broken, Status::error, Status::held, Status::unchecked,
                             Status::skipped};
  return *std::min(std::ranges::find(order, one), std::ranges::find(order, other));
}

// The least is shown. What fails the run must not hide behind what is expected.
auto rank_of(const RuleOutcome& rule) {
  const evidence::Counterexample& counterexample = rule.finding->counterexample;
  return std::tuple(!rule.fails_the_run(), !has_verified_fix(rule),
                    evidence::label_of(counterexample), engine::count_steps(counterexample.steps),
                    !counterexample.is_minimal.value_or(false));
}

void add_rule(Report& merged, Places& places, const RuleOutcome& rule, int shard) {
  RuleOutcome& sum = entry(merged.outcome.rules, places, &RuleOutcome::id, rule.id);
  if (sum.text.empty()) {
    sum.text = rule.text;
    sum.position = rule.position;
  }
  const bool has_failed = sum.fails_the_run();
  sum.status = stronger(sum.status, rule.status);
  sum.checks += rule.checks;
  if (rule.status != Status::broken) return;

  const bool is_shown = rule.finding && (!sum.finding || rank_of(rule) < rank_of(sum));
  std::vector<Sighting>& sightings = merged.sightings[rule.id];
  sightings.insert(
      is_shown ? sightings.begin() : sightings.end(),
      {shard, rule.finding && rule.finding->file ? rule.finding->counterexample.id : ""});
  if (is_shown) sum.finding = rule.finding;
  if (sum.finding && (has_failed || rule.fails_the_run())) sum.finding->expected_because.reset();
}

void add_action(RunOutcome& total, Places& places, const ActionOutcome& action) {
  ActionOutcome& sum = entry(total.actions, places, &ActionOutcome::name, action.name);
  sum.accepted += action.accepted;
  sum.refused += action.refused;
  sum.failed += action.failed;
  sum.expects_refusal = action.expects_refusal;
}

void add_effort(Report& merged, const ShardFile& file) {
  RunOutcome& total = merged.outcome;
  const RunOutcome& outcome = file.report.outcome;
  merged.shards.push_back({outcome.shard.number, outcome.seed, outcome.effort, file.path.string()});
  total.effort.sequences += outcome.effort.sequences;
  total.effort.requests += outcome.effort.requests;
  total.effort.seconds = std::max(total.effort.seconds, outcome.effort.seconds);
  total.steps += outcome.steps;
  total.inconclusive += outcome.inconclusive;
  total.workers = std::max(total.workers, outcome.workers);
  total.instances = std::max(total.instances, outcome.instances);
}

void add_shard(Report& merged, const ShardFile& file) {
  RunOutcome& total = merged.outcome;
  const RunOutcome& outcome = file.report.outcome;
  if (total.model_hash.empty()) {
    total.model_hash = outcome.model_hash;
    total.seed = outcome.seed;
    merged.project = file.report.project;
    merged.model = file.report.model;
  }
  total.shard.count = std::max(total.shard.count, outcome.shard.count);
  add_effort(merged, file);
  add_new(total.skipped_fields, outcome.skipped_fields);
  add_new(total.notices, outcome.notices);
}

bool is_settled(const Problem& problem, const Report& merged) {
  if (problem.kind == Problem::Kind::never_accepted) {
    return std::ranges::any_of(merged.outcome.actions, [&](const ActionOutcome& action) {
      return action.name == problem.subject && action.accepted > 0;
    });
  }
  const RuleOutcome* rule = rule_of(problem, merged);
  if (rule == nullptr) return false;
  const bool was_unchecked = problem.kind == Problem::Kind::rule_unchecked;
  return was_unchecked ? rule->status != Status::unchecked : rule->status == Status::broken;
}

// A problem of a rule or an action is told once, and any other for the shard that had it.
void add_problem(Problem problem, int shard, Report& merged) {
  std::vector<Problem>& problems = merged.outcome.problems;
  const auto is_same = [&](const Problem& told) {
    return told.kind == problem.kind && told.subject == problem.subject;
  };
  if (problem.kind == Problem::Kind::other) {
    problem.message = fmt::format("shard {}: {}", shard, problem.message);
  } else if (is_settled(problem, merged) || std::ranges::any_of(problems, is_same)) {
    return;
  }
  problems.push_back(std::move(problem));
}

void add_problems(const ShardFile& file, Report& merged) {
  const RunOutcome& outcome = file.report.outcome;
  for (const Problem& problem : outcome.problems) {
    add_problem(problem, outcome.shard.number, merged);
  }
  if (outcome.command_exit_code || (outcome.problems.empty() && outcome.effort.sequences == 0)) {
    merged.outcome.problems.push_back(
        {fmt::format("{} is not the whole report of a search", file.path.string()),
         "Merge only what `rook run` wrote, as it wrote it."});
  }
}

// Each shard may have sent it too seldom to tell.
void add_actions_never_accepted(Report& merged) {
  for (const ActionOutcome& action : merged.outcome.actions) {
    if (!action.is_never_accepted()) continue;
    add_problem({.message = fmt::format("action '{}' was sent {} and never accepted", action.name,
                                        counted(action.sent(), "time")),
                 .hint = "Mend its request, or give it `weight: 0`; if it must always be refused, "
                         "`expect: refused`.",
                 .kind = Problem::Kind::never_accepted,
                 .subject = action.name},
                0, merged);
  }
}

}  // namespace

Report merge_folders(const std::vector<std::filesystem::path>& folders) {
  ShardFiles shards = read_shards(folders);
  Report merged{.model = "rook/rook.yaml", .is_merged = true};
  merged.outcome.problems = std::move(shards.problems);
  Places actions;
  Places rules;
  for (const ShardFile& file : shards.files) {
    add_shard(merged, file);
    for (const ActionOutcome& action : file.report.outcome.actions) {
      add_action(merged.outcome, actions, action);
    }
    for (const RuleOutcome& rule : file.report.outcome.rules) {
      add_rule(merged, rules, rule, file.report.outcome.shard.number);
    }
  }
  for (const ShardFile& file : shards.files) {
    add_problems(file, merged);
  }
  add_actions_never_accepted(merged);
  give_distinct_ids(merged.outcome.rules);
  for (RuleOutcome& rule : merged.outcome.rules) {
    if (rule.finding) rule.finding->file = counterexample_file(*rule.finding);
  }
  return merged;
}

}  // namespace rook::report
