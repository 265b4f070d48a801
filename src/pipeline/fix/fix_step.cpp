#include "fix/fix_step.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "fix/ship_step.h"
#include "rook/evidence/store.h"
#include "rook/support/encoding.h"
#include "rook/support/files.h"
#include "rook/support/hash.h"
#include "rook/support/random.h"
#include "rook/support/text.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using Verdict = Fix::Verdict;
using Result = repair::Check::Result;

// The first, and three returns to the diagnosis.
constexpr int most_rounds = 4;

void conclude(Fix& fix, Verdict verdict, std::string reason, std::string hint = {}) {
  fix.verdict = verdict;
  fix.reason = std::move(reason);
  fix.hint = std::move(hint);
}

std::vector<evidence::Counterexample> load_saved(const Project& project) {
  std::vector<evidence::Counterexample> saved;
  for (const fs::path& file : evidence::Store(project.repo()).files()) {
    try {
      saved.push_back(evidence::load_counterexample(file, &project.model()));
    } catch (const Error&) {
      continue;  // They only give the search a start.
    }
  }
  return saved;
}

bool is_among(const std::vector<std::string>& files, const std::vector<std::string>& approved) {
  return std::ranges::all_of(
      files, [&](const std::string& file) { return std::ranges::count(approved, file) > 0; });
}

}  // namespace

FixStep::FixStep(Project& project, const RunOptions& options, const Face& face)
    : project_(project),
      options_(options),
      face_(face),
      source_(project.repo()),
      limits_(source_, project.model()),
      survey_(std::async(std::launch::async, survey::scout, project.repo(), nullptr)) {}

agent::Agent* FixStep::agent() {
  const auto committed_text = [this](const std::string& name) -> std::optional<std::string> {
    const fs::path path = name;
    // The model and the findings need not be committed yet.
    if (*path.begin() == "rook") return read_file(project_.repo() / path);
    const auto file = source_.read(path);
    if (!file || file->kind == git::File::Kind::link) return std::nullopt;
    return file->content;
  };
  if (!agent_) {
    waiting_.time([&] {
      agent_.emplace(project_.site(), options_, project_.context().secrets, face_.listener,
                     committed_text);
    });
  }
  return agent_->get();
}

repair::Verifier& FixStep::verifier() {
  if (verifier_) return *verifier_;
  if (source_.has_uncommitted_work()) {
    face_.listener(Notice{"the checks run on HEAD, so your uncommitted work has no part in them"});
  }
  return verifier_.emplace(repair::Workshop{
      .source = source_,
      .context = project_.context(),
      .recipe = project_.site().recipe_for(project_.model(), project_.context().secrets),
      .model_variables = model_variables(),
      .saved = load_saved(project_),
      .waiting = waiting_,
      .on_working = [this](const std::string& text) { face_.listener(Working{text}); }});
}

void FixStep::tell_cost() const {
  if (agent_) agent_->tell_cost();
}

Fix FixStep::run(const fs::path& counterexample_file, const std::optional<fs::path>& patch_file) {
  Job job{bundle_finding(project_, counterexample_file, source_.reader())};
  Fix& fix = job.fix;
  fix.cx_id = job.bundle.counterexample.id;
  if (patch_file) job.patch = read_patch(*patch_file);
  try {
    if (patch_file) {
      check_given_patch(job);
    } else if (project_.starts_app() && agent() != nullptr) {
      work_with_agent(job);
    } else {
      point_at_handlers(job);
      conclude(fix, Verdict::not_tried,
               project_.starts_app()
                   ? "Writing one takes an agent, which --agent chooses."
                   : "rook checks a fix only on an app that it starts itself, without --base-url.");
    }
  } catch (const Error& error) {
    conclude(fix, Verdict::could_not_tell, error.what(), error.hint());
  }

  const bool failed_no_check =
      !fix.checks.empty() &&
      std::ranges::count(fix.checks, Result::failed, &repair::Check::result) == 0;
  if (failed_no_check) {
    ShipStep(source_, options_, face_, waiting_)
        .run(fix, {job.bundle, job.patch, patch_file.has_value(), has_made_branch_});
    has_made_branch_ = has_made_branch_ || (fix.shipment && !fix.shipment->branch.empty());
  }
  fix.seconds = seconds_since(std::exchange(started_, Clock::now()));
  fix.own_seconds = fix.seconds - std::exchange(waiting_, {}).seconds();
  return std::move(fix);
}

git::Changes FixStep::read_patch(const fs::path& file) const {
  const std::string text = to_utf8(read_file(file));
  const git::Checkout* checkout = source_.checkout();
  // A patch that reaches for the rules is to be refused for that, even while they are untracked.
  const auto before = [this](const fs::path& path) {
    std::optional<git::File> found = source_.read(path);
    const fs::path on_disk = project_.repo() / path;
    if (!found && *path.begin() == "rook" && fs::is_regular_file(on_disk)) {
      found = git::File{read_file(on_disk)};
    }
    return found;
  };
  try {
    return git::apply_patch(text, before, checkout != nullptr ? checkout->prefix() : fs::path());
  } catch (const Error& error) {
    std::string hint = error.hint();
    if (source_.has_uncommitted_work()) {
      hint += "\nA patch is applied to HEAD, without your uncommitted work.";
    }
    throw Error(fmt::format("{}: {}", file.string(), error.what()), hint);
  }
}

repair::Diagnosis FixStep::handlers_of(const Job& job) const {
  return repair::point_at_handlers(job.bundle.counterexample, project_.model(), survey(),
                                   project_.context().secrets);
}

void FixStep::point_at_handlers(Job& job) {
  job.fix.diagnosis = handlers_of(job);
  face_.listener(Diagnosed{job.fix.cx_id, job.fix.diagnosis});
}

// Whoever wrote the patch knows where to look, so `rook fix` puts the handlers only in its reports.
void FixStep::check_given_patch(Job& job) {
  job.fix.rounds = 1;
  if (!options_.fix.patch_rule.empty()) point_at_handlers(job);
  judge(job, limits_.violations(job.patch));
  job.fix.diagnosis = handlers_of(job);
}

void FixStep::work_with_agent(Job& job) {
  Fix& fix = job.fix;
  const repair::Reproduction reproduction = verifier().reproduce(job.as_case());
  repair::Dossier dossier{
      *agent(), job.bundle.counterexample, reproduction, project_.context(), survey(), source_,
      limits_};
  std::vector<std::string> approved_files;
  while (fix.rounds < most_rounds) {
    if (!diagnose(job, dossier) || !is_approved(job, approved_files)) return;
    std::ranges::copy(fix.diagnosis.files_to_change, std::back_inserter(approved_files));

    face_.listener(Working{"The Surgeon is writing the fix"});
    const auto draft = waiting_.time([&] { return repair::write_fix(dossier, fix.diagnosis); });
    if (!draft) {
      if (fix.rounds == 0) conclude(fix, Verdict::could_not_tell, "The agent wrote no patch.");
      return;
    }
    ++fix.rounds;
    job.patch = draft->patch;
    fix.objections = draft->objections;
    const std::string verdict = judge(job, draft->faults);
    if (verdict.empty()) return;
    dossier.attempts.push_back({git::write_patch(job.patch, source_.reader()), verdict});
  }
  fix.reason = fmt::format("The agent wrote {} patches. Of the last: {}", fix.rounds, fix.reason);
}

bool FixStep::diagnose(Job& job, const repair::Dossier& dossier) {
  Fix& fix = job.fix;
  face_.listener(Working{"The Detective is looking for the cause"});
  auto diagnosis = waiting_.time([&] { return repair::diagnose(dossier); });
  if (diagnosis) {
    fix.diagnosis = std::move(*diagnosis);
    face_.listener(Diagnosed{fix.cx_id, fix.diagnosis, fix.rounds + 1});
  } else if (fix.rounds == 0) {
    point_at_handlers(job);
    conclude(fix, Verdict::not_tried,
             "The agent gave no diagnosis whose lines and files are there.");
  }
  return diagnosis.has_value();
}

bool FixStep::is_approved(Job& job, const std::vector<std::string>& approved_files) {
  Fix& fix = job.fix;
  const std::vector<std::string>& files = fix.diagnosis.files_to_change;
  if (options_.fix.stops_at_diagnosis) {
    conclude(fix, Verdict::not_tried, "--no-fix stops at the diagnosis.");
    return false;
  }
  if (options_.approves_by_itself || is_among(files, approved_files)) return true;
  if (face_.user == nullptr) {
    conclude(fix, Verdict::not_tried, "There is no terminal in which to approve the diagnosis.",
             "Pass --auto to approve it.");
    return false;
  }
  const Confirmation question{
      Confirmation::Kind::diagnosis, fix.cx_id,
      fmt::format("Let the agent change {}, in a copy?", fmt::join(files, ", ")), true};
  if (waiting_.time([&] { return face_.user->confirms(question); })) return true;
  if (fix.rounds == 0) conclude(fix, Verdict::not_tried, "The diagnosis was not approved.");
  return false;
}

std::string FixStep::judge(Job& job, const std::vector<std::string>& faults) {
  Fix& fix = job.fix;
  const Secrets& secrets = project_.context().secrets;
  fix.checks.clear();
  fix.open_rules.clear();
  // Its excerpts come from the source, which may hold a secret of the model's.
  fix.diff = to_valid_utf8(secrets.redact(git::write_patch(job.patch, source_.reader())));
  if (!fix.diff.empty()) face_.listener(PatchProposed{fix.cx_id, fix.diff, fix.rounds});
  for (const std::string& objection : fix.objections) {
    face_.listener(Notice{"the Fix Reviewer objects: " + objection});
  }
  if (!faults.empty()) {
    face_.listener(PatchRefused{fix.cx_id, faults});
    conclude(fix, Verdict::not_verified, fmt::format("The patch was refused: {}.", faults.front()));
    return fmt::format("It was refused:\n{}", fmt::join(faults, "\n"));
  }

  const repair::Verification verification =
      verifier().verify(job.as_case(), job.patch, budget_for(job), [&](const repair::Check& check) {
        face_.listener(Checked{fix.cx_id, check});
      });
  fix.checks = verification.checks;
  fix.open_rules = verification.open_rules;
  const repair::Check* failed = verification.find(Result::failed);
  if (failed == nullptr) return "";
  conclude(fix, Verdict::not_verified,
           fmt::format("Check {} failed: {}.", number_of(failed->kind), failed->summary));
  return fmt::format("{}\n{}", fix.reason, failed->evidence);
}

repair::Budget FixStep::budget_for(const Job& job) const {
  constexpr std::uint64_t short_enough_to_type = 1'000'000;
  const SearchOptions& search = options_.search;
  const std::uint64_t drawn =
      search.seed ? hash_of(*search.seed, job.fix.rounds) : unpredictable_seed();
  std::uint64_t seed = drawn % short_enough_to_type;
  if (seed == job.bundle.counterexample.seed) ++seed;
  return {
      .seed = seed,
      .sequences = options_.fix.sequences.value_or(search.sequences.value_or(20'000)),
      .seconds = options_.fix.seconds.value_or(search.seconds.value_or(120)),
      .workers = std::min(search.workers.value_or(search::default_workers()), search::max_workers)};
}

}  // namespace rook::pipeline
