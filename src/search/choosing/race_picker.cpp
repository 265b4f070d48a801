#include "choosing/race_picker.h"

#include <algorithm>
#include <array>

#include "rook/support/hash.h"

namespace rook::search {

RacePicker::Entrant RacePicker::enter(Candidate candidate) const {
  Entrant entrant{.family = notebook_.family_of(candidate.call)};
  for (const std::size_t index : entrant.family) {
    entrant.state += notebook_.notes(notebook_.world().entities()[index]).portrait.shape;
  }
  // Two reads cannot race; one can, by filling a cache with what the other is about to change.
  const std::string& method = candidate.action->request.method;
  const double writes = method == "GET" || method == "HEAD" ? 0.2 : 1;
  const double usefulness = calls_.appraiser().usefulness(candidate);
  entrant.promise = candidate.weight * writes * usefulness * usefulness;
  entrant.candidate = std::move(candidate);
  return entrant;
}

bool RacePicker::share_something(const Entrant& one, const Entrant& other) {
  const model::Call& ours = one.candidate.call;
  const model::Call& theirs = other.candidate.call;
  if (ours.refs.empty() || theirs.refs.empty()) {
    return ours.action == theirs.action || ours.actor == theirs.actor;
  }
  return ours.refs == theirs.refs ||
         std::ranges::find_first_of(one.family, other.family) != one.family.end();
}

Race RacePicker::race_of(const Entrant& one, const Entrant& other) {
  const Key events = hash_of(one.candidate.setting.event + other.candidate.setting.event, "race");
  return {.key = hash_of(events, one.state + other.state), .events = events};
}

model::Step RacePicker::form_group(Candidate one, Candidate other, std::size_t room) {
  model::Call& first = one.call;
  model::Call& second = other.call;
  values_.fill(*one.action, first, ValuePicker::Aim::exhaust);
  if (first.action == second.action && random_.chance(0.8)) second.params = first.params;
  values_.fill(*other.action, second, ValuePicker::Aim::exhaust);

  model::Step group{.kind = model::Step::Kind::parallel, .calls = {first, second}};
  while (group.calls.size() < std::min(room, model::max_group_size) && random_.chance(0.15)) {
    group.calls.push_back(random_.chance(0.5) ? first : second);
  }
  // A window that opens late in one request is only met by another that starts later.
  if (random_.chance(first.action == second.action ? 0.1 : 0.3)) {
    constexpr std::array offsets_us{50, 100, 200, 500, 1000, 2000, 5000};
    group.offsets_us.push_back(0);
    while (group.offsets_us.size() < group.calls.size()) {
      group.offsets_us.push_back(group.offsets_us.back() + random_.pick(offsets_us));
    }
  }
  return group;
}

std::optional<Race> RacePicker::pick(engine::Situation& situation, std::size_t room) {
  constexpr double same_action_bonus = 3;
  if (room < 2) return std::nullopt;
  std::vector<Entrant> entrants;
  for (Candidate& candidate : calls_.survey(situation, true)) {
    entrants.push_back(enter(std::move(candidate)));
  }

  std::vector<std::pair<const Entrant*, const Entrant*>> pairs;
  std::vector<double> weights;
  const Knowledge& knowledge = *plan_.knowledge;
  for (const Entrant& one : entrants) {
    for (const Entrant& other : entrants) {
      if (!share_something(one, other)) continue;
      const Race race = race_of(one, other);
      const double news =
          (0.3 + 1.0 / (1 + knowledge.visits(race.key))) / (1 + knowledge.visits(race.events));
      const bool is_same_action = one.candidate.action == other.candidate.action;
      pairs.emplace_back(&one, &other);
      weights.push_back(one.promise * other.promise * news *
                        (is_same_action ? same_action_bonus : 1));
    }
  }
  if (pairs.empty()) return std::nullopt;
  const auto [one, other] = pairs[random_.weighted(weights)];
  Race race = race_of(*one, *other);
  race.step = form_group(one->candidate, other->candidate, room);
  return race;
}

}  // namespace rook::search
