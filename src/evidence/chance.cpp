#include "chance.h"

#include <algorithm>
#include <cmath>

namespace rook::evidence {
namespace {

// The same requests, released in other ways: a race may need one member to be a little ahead.
// With any offset, however small, the app is not paused.
std::vector<model::Sequence> other_timings(const model::Sequence& steps) {
  std::vector<model::Sequence> timings;
  for (const int gap_us : {0, 1, 100, 500, 2000}) {
    for (const bool reversed : {false, true}) {
      model::Sequence timing = steps;
      for (model::Step& step : timing) {
        if (step.kind != model::Step::Kind::parallel) continue;
        if (reversed) std::ranges::reverse(step.calls);
        step.offsets_us.clear();
        for (int member = 0; gap_us > 0 && member < std::ssize(step.calls); ++member) {
          step.offsets_us.push_back(member * gap_us);
        }
      }
      if (timing != steps) timings.push_back(std::move(timing));
    }
  }
  return timings;
}

}  // namespace

bool races(const model::Sequence& steps) {
  return engine::has_step(steps, model::Step::Kind::parallel);
}

int tries_for(const Repetition::Count& count) {
  constexpr double most = 60;
  if (count.broken == count.runs) return 1;
  const double rate = std::max<double>(count.broken, 0.5) / (count.runs + 1);
  return static_cast<int>(std::min(std::ceil(std::log(0.01) / std::log(1 - rate)), most));
}

model::Sequence surest_timing(Repetition& repetition, model::Sequence steps, double rate) {
  constexpr int runs = 10;
  for (model::Sequence& timing : other_timings(steps)) {
    int broken = 0;
    for (int run = 0; run < runs; ++run) {
      broken += repetition.until_broken(timing, 1).broken;
    }
    if (broken <= rate * runs) continue;
    rate = static_cast<double>(broken) / runs;
    steps = std::move(timing);
    if (broken == runs) break;
  }
  return steps;
}

}  // namespace rook::evidence
