#include "shrinker.h"

#include <algorithm>
#include <array>

#include "edits.h"
#include "passes.h"
#include "rook/engine/trace.h"

namespace rook::shrink {
namespace {

// Cheap passes with much to gain, and then those that try many candidates for little.
constexpr std::array quick_passes{
    drop_refused_steps, keep_related_steps, simplify_all_values, leave_groups,
    drop_chunks,        drop_single_steps,  merge_entities,      merge_actors,
    lower_equal_values, lower_each_value,
};
constexpr std::array thorough_passes{
    drop_pairs,       skip_handovers, trade_step_for_value, rebind_references,
    try_small_values, lower_pairs,    sort_steps,
};

bool roles_fit(const model::Model& model, const model::Sequence& sequence) {
  for (const model::Step& step : sequence) {
    for (const model::Call& call : step.calls) {
      const auto& roles = model.find_action(call.action)->roles;
      if (call.actor && std::ranges::count(roles, model.find_actor(*call.actor)->role->name) == 0) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

Shrinker::Shrinker(const model::Model& model, model::Sequence failing, const Attempt& attempt,
                   const Settings& settings)
    : model_(model),
      attempt_(attempt),
      settings_(settings),
      best_(std::move(failing)),
      complexity_(complexity_of(model, best_)) {}

bool Shrinker::consider(model::Sequence candidate) {
  candidate = without_orphans(model_, std::move(candidate));
  if (candidate.empty() || !roles_fit(model_, candidate)) return false;
  if (complexity_of(model_, candidate) >= complexity_) return false;
  if (!tried_.insert(fingerprint(candidate)).second) return false;

  const bool races = engine::has_step(candidate, model::Step::Kind::parallel);
  for (int tries = races ? settings_.tries_with_group : settings_.tries; tries > 0; --tries) {
    if (Clock::now() >= settings_.deadline) throw OutOfTime{};
    ++runs_;
    auto failing = attempt_(candidate);
    if (!failing) continue;
    Complexity complexity = complexity_of(model_, *failing);
    if (complexity >= complexity_) return false;
    best_ = std::move(*failing);
    complexity_ = std::move(complexity);
    ++improvements_;
    settings_.on_progress(best_);
    return true;
  }
  return false;
}

void Shrinker::run_passes() {
  const auto helps = [&](auto pass) {
    const std::size_t before = improvements_;
    pass(*this);
    return improvements_ != before;
  };
  // It ends with a round in which nothing helped, and that round has tried to drop every step.
  for (bool has_improved = true; has_improved;) {
    if (settings_.only_drops_steps) {
      has_improved = helps(drop_single_steps);
    } else {
      has_improved = std::ranges::count_if(quick_passes, helps) > 0 ||
                     std::ranges::any_of(thorough_passes, helps);
    }
  }
}

Result Shrinker::run() {
  bool is_minimal = false;
  try {
    run_passes();
    is_minimal = true;
  } catch (const OutOfTime&) {
    is_minimal = false;
  } catch (const Interrupted&) {
    // The flag stays set, so the caller stops too, once it has saved this.
    is_minimal = false;
  }
  return {.steps = best_, .is_minimal = is_minimal, .runs = runs_};
}

Result shrink(const model::Model& model, model::Sequence failing, const Attempt& attempt,
              const Settings& settings) {
  return Shrinker(model, std::move(failing), attempt, settings).run();
}

}  // namespace rook::shrink
