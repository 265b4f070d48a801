#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "rook/app/launcher.h"
#include "rook/evidence/replay.h"
#include "rook/regression/regression.h"
#include "rook/repair/check.h"
#include "rook/repair/source.h"
#include "rook/repair/stopwatch.h"

namespace rook::repair {

// What is the same for every finding of a project.
struct Workshop {
  const Source& source;
  engine::Context& context;
  app::Recipe recipe;
  Environment model_variables;  // The ROOK_ENV_ ones, which a regression test needs.
  // Every saved counterexample that fits the model.
  std::vector<evidence::Counterexample> saved;
  Stopwatch& waiting;
  std::function<void(const std::string&)> on_working;
};

struct Case {
  const evidence::Counterexample& counterexample;
  const regression::Test& test;
  const git::Changes& rook_files;  // As they will be committed.
};

// One run of a counterexample on the unpatched app. Nothing in it is secret.
struct Reproduction {
  std::string steps;  // With replies and readings, and why the rule is false.
  std::string log;
};

struct Budget {
  std::uint64_t seed = 0;
  std::int64_t sequences = 0;
  double seconds = 0;
  int workers = 1;
};

struct Verification {
  std::vector<Check> checks;
  std::vector<std::string> open_rules;

  const Check* find(Check::Result result) const;
};

class Baseline;
class Rig;

// The engine's judgement of patches. Each is tried in a new copy of the source, in the sandbox, and
// set against a copy without it. Both functions throw Interrupted.
class Verifier {
 public:
  explicit Verifier(Workshop workshop);
  ~Verifier();

  // Throws Error if the unpatched app does not start, or does not break the rule.
  Reproduction reproduce(const Case& subject);
  // The four checks, up to the first that fails. Throws Error only for what is not the patch's
  // doing.
  Verification verify(const Case& subject, const git::Changes& patch, const Budget& budget,
                      const std::function<void(const Check&)>& on_checked);

 private:
  void start_next_copy();

  Workshop workshop_;
  std::unique_ptr<Baseline> baseline_;
  std::future<std::unique_ptr<Rig>> next_copy_;
};

}  // namespace rook::repair
