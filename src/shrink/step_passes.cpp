#include <algorithm>
#include <ranges>
#include <set>

#include "edits.h"
#include "passes.h"

namespace rook::shrink {
namespace {

using model::Sequence;
using StepKind = model::Step::Kind;

std::vector<std::string> entities_of(const model::Call& call) {
  std::vector<std::string> names;
  for (const auto* named : {&call.refs, &call.captures}) {
    for (const auto& [key, entity] : *named) {
      names.push_back(entity);
    }
  }
  return names;
}

// Takes one member out of its group, to run just before or just after the rest.
Sequence taken_out(const Sequence& sequence, const Place& place, bool goes_first) {
  Sequence rest = without(sequence, {place});
  const auto position = static_cast<std::ptrdiff_t>(place.step) + (goes_first ? 0 : 1);
  rest.insert(rest.begin() + position, {.calls = {*call_at(sequence, place)}});
  return rest;
}

}  // namespace

void drop_refused_steps(Shrinker& shrinker) {
  const Sequence& best = shrinker.best();
  auto refused = places_in(best);
  std::erase_if(refused, [&](const Place& place) {
    const model::Call* call = call_at(best, place);
    return place.step + 1 == best.size() || (call != nullptr && call->ok);
  });
  // Faults are among them, and are the dearest steps to keep running.
  if (shrinker.consider(without(best, refused))) return;
  std::erase_if(refused, [&](const Place& place) { return call_at(best, place) == nullptr; });
  shrinker.consider(without(best, refused));
}

void keep_related_steps(Shrinker& shrinker) {
  const Sequence& best = shrinker.best();
  const auto places = places_in(best);
  std::set<std::string> related;
  std::vector<Place> unrelated;
  for (const Place& place : places | std::views::reverse) {
    const model::Call* call = call_at(best, place);
    if (call == nullptr) continue;
    const auto names = entities_of(*call);
    const auto is_related = [&](const std::string& name) { return related.contains(name); };
    if (related.empty() || place.step + 1 == best.size() ||
        std::ranges::any_of(names, is_related)) {
      related.insert(names.begin(), names.end());
    } else {
      unrelated.push_back(place);
    }
  }
  shrinker.consider(without(best, unrelated));
}

void drop_chunks(Shrinker& shrinker) {
  // Smaller chunks are left to the passes for single steps and pairs.
  for (std::size_t size = places_in(shrinker.best()).size() / 2; size >= 3; size /= 2) {
    for (std::size_t start = 0;;) {
      const auto places = places_in(shrinker.best());
      if (start + size >= places.size()) break;
      const auto first = places.begin() + static_cast<std::ptrdiff_t>(start);
      const std::vector chunk(first, first + static_cast<std::ptrdiff_t>(size));
      if (!shrinker.consider(without(shrinker.best(), chunk))) start += size;
    }
  }
}

void drop_single_steps(Shrinker& shrinker) {
  // From the end, so that what a step needed can go in the same sweep.
  for (std::size_t index = places_in(shrinker.best()).size(); index-- > 0;) {
    const auto places = places_in(shrinker.best());
    if (index < places.size()) shrinker.consider(without(shrinker.best(), {places[index]}));
  }
}

// Two steps that undo each other, such as pause and resume, can only go together.
void drop_pairs(Shrinker& shrinker) {
  constexpr std::size_t farthest_apart = 8;
  const auto places = places_in(shrinker.best());
  for (std::size_t gap = 1; gap <= farthest_apart; ++gap) {
    for (std::size_t first = 0; first + gap + 1 < places.size(); ++first) {
      if (shrinker.consider(without(shrinker.best(), {places[first], places[first + gap]}))) return;
    }
  }
  for (std::size_t first = 0; first + 3 < places.size(); ++first) {
    const std::vector cycle{places[first], places[first + 1], places[first + 2]};
    if (shrinker.consider(without(shrinker.best(), cycle))) return;
  }
}

void leave_groups(Shrinker& shrinker) {
  const Sequence best = shrinker.best();
  for (const Place& place : places_in(best)) {
    if (best[place.step].kind != StepKind::parallel) continue;
    if (shrinker.consider(taken_out(best, place, true))) return;
    if (shrinker.consider(taken_out(best, place, false))) return;
  }
  Sequence at_once = best;
  for (model::Step& step : at_once) {
    step.offsets_us.clear();
  }
  shrinker.consider(at_once);
}

// Into the model's order, where the order does not matter.
void sort_steps(Shrinker& shrinker) {
  for (std::size_t index = 1; index < shrinker.best().size(); ++index) {
    Sequence swapped = shrinker.best();
    const bool is_retried =
        index + 1 < swapped.size() && swapped[index + 1].kind == StepKind::retry;
    if (swapped[index].is_fault() || swapped[index - 1].is_fault() || is_retried) continue;
    std::swap(swapped[index - 1], swapped[index]);
    if (without_orphans(shrinker.model(), swapped).size() < swapped.size()) continue;
    if (shrinker.consider(std::move(swapped)) && index > 1) index -= 2;
  }
}

}  // namespace rook::shrink
