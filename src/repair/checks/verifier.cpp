#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.h"

namespace rook::repair {
namespace {

using Kind = Check::Kind;

Check run_check(Kind kind, const Trial& trial, const Budget& budget, Verification& verification) {
  trial.workshop.on_working(fmt::format("Check {}: {}", number_of(kind), title_of(kind)));
  switch (kind) {
    case Kind::replay:
      return check_replay(trial);
    case Kind::project_tests:
      return check_project_tests(trial);
    case Kind::regression_test:
      return check_regression_test(trial);
    case Kind::fresh_search:
      break;
  }
  return check_fresh_search(trial, budget, verification.open_rules);
}

}  // namespace

const Check* Verification::find(Check::Result result) const {
  const auto found = std::ranges::find(checks, result, &Check::result);
  return found == checks.end() ? nullptr : &*found;
}

Verifier::Verifier(Workshop workshop) : workshop_(std::move(workshop)) {}

Verifier::~Verifier() = default;

// Copying a large repo takes seconds, which can pass while the app or an agent is at work.
void Verifier::start_next_copy() {
  if (next_copy_.valid()) return;
  next_copy_ = std::async(std::launch::async, [this] { return std::make_unique<Rig>(workshop_); });
}

Reproduction Verifier::reproduce(const Case& subject) {
  workshop_.on_working(fmt::format("Replaying {} without a patch", subject.counterexample.id));
  if (!baseline_) baseline_ = std::make_unique<Baseline>(workshop_, subject.rook_files);
  start_next_copy();
  return baseline_->reproduce(subject.counterexample);
}

Verification Verifier::verify(const Case& subject, const git::Changes& patch, const Budget& budget,
                              const std::function<void(const Check&)>& on_checked) {
  if (!baseline_ || !baseline_->has_reproduced(subject.counterexample)) reproduce(subject);
  workshop_.on_working("Copying the repo to a workspace");
  start_next_copy();
  const std::unique_ptr<Rig> patched = next_copy_.get();
  patched->apply(subject.rook_files);
  patched->apply(patch);
  const Trial trial{workshop_, subject, *baseline_, *patched};

  Verification verification;
  for (const Kind kind :
       {Kind::replay, Kind::project_tests, Kind::regression_test, Kind::fresh_search}) {
    const bool has_failed = verification.find(Check::Result::failed) != nullptr;
    verification.checks.push_back(has_failed
                                      ? Check{kind, Check::Result::not_reached, "not reached"}
                                      : run_check(kind, trial, budget, verification));
    on_checked(verification.checks.back());
  }
  return verification;
}

}  // namespace rook::repair
