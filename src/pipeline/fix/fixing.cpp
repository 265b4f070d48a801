#include "fix/fixing.h"

#include <fmt/format.h>

#include <algorithm>

#include "fix/fix_step.h"
#include "rook/evidence/store.h"

namespace rook::pipeline {
namespace {

using Verdict = Fix::Verdict;

ExitCode exit_code_of_fix(const Fix& fix) {
  if (fix.verdict == Verdict::not_verified) return ExitCode::broken;
  const bool is_done = fix.verdict == Verdict::verified && fix.reason.empty();
  return is_done ? ExitCode::held : ExitCode::proves_nothing;
}

Fix try_to_fix(FixStep& step, const Finding& finding, const FixOptions& options) {
  const bool gets_patch = options.patch_rule == finding.counterexample.rule.id;
  try {
    return step.run(*finding.file, gets_patch ? options.patch : std::nullopt);
  } catch (const Error& error) {
    return {.cx_id = finding.counterexample.id, .reason = error.what(), .hint = error.hint()};
  }
}

RunOutcome outcome_of_finding(const Finding& finding, const model::Model& model) {
  const model::Rule& rule = finding.counterexample.rule;
  const Fix& fix = *finding.fix;
  RunOutcome outcome{.model_file = model.source.name,
                     .model_hash = model.hash,
                     .command_exit_code = exit_code_of_fix(fix)};
  RuleOutcome of_rule{
      .id = rule.id, .status = RuleOutcome::Status::broken, .finding = finding, .text = rule.text};
  of_rule.checks = static_cast<std::size_t>(finding.counterexample.times_run);
  if (const model::Rule* in_model = model.find_rule(rule.id)) of_rule.position = in_model->position;
  if (fix.verdict == Verdict::could_not_tell && fix.checks.empty()) {
    // The rule may not even have been seen to break.
    of_rule.status = RuleOutcome::Status::error;
    outcome.problems.push_back({fix.reason, fix.hint});
  }
  outcome.rules.push_back(std::move(of_rule));
  return outcome;
}

}  // namespace

void fix_findings(Project& project, RunOutcome& outcome, const RunOptions& options,
                  const Face& face) {
  std::vector<Finding*> findings;
  for (RuleOutcome& rule : outcome.rules) {
    if (rule.fails_the_run() && rule.finding && rule.finding->file)
      findings.push_back(&*rule.finding);
  }
  if (findings.empty() || interrupted()) return;
  std::ranges::sort(findings, {}, [](const Finding* each) { return each->counterexample.id; });
  project.close_app();
  face.listener(StepStarted{Step::fix});
  try {
    FixStep step(project, options, face);
    for (Finding* finding : findings) {
      throw_if_interrupted();
      finding->fix = try_to_fix(step, *finding, options.fix);
      face.listener(FixEnded{*finding->fix});
    }
    step.tell_cost();
  } catch (const Error& error) {
    face.listener(Notice{fmt::format("no fix is tried: {}", error.what())});
  } catch (const Interrupted&) {
    face.listener(Notice{"the fixing was interrupted; `rook fix` takes it up again"});
  }
}

RunOutcome fix(const ProjectOptions& project_options, const std::string& counterexample,
               const RunOptions& options, const Face& face) {
  if (options.agent) agent::chosen_name(options.agent, app::rook_home());
  Site site(project_options, face.user);
  const auto file = evidence::Store(project_options.repo).find(counterexample);
  if (!evidence::load_counterexample(file).scanned_module.empty()) {
    throw Error(
        fmt::format("{} is a finding of `rook scan`, and `rook fix` is for HTTP apps",
                    counterexample),
        fmt::format("Mend the function, then check it with `rook verify {}`.", counterexample));
  }
  Project project(site, load_project_model(project_options));
  const model::Model& model = project.model();
  Finding finding{.counterexample = evidence::load_counterexample(file, &model), .file = file};

  face.listener(StepStarted{Step::fix});
  FixStep step(project, options, face);
  finding.fix = step.run(file, options.fix.patch);
  face.listener(FixEnded{*finding.fix});
  step.tell_cost();

  return outcome_of_finding(finding, model);
}

}  // namespace rook::pipeline
