#include "race_picker.h"

#include <algorithm>
#include <array>

#include "rook/support/hash.h"

namespace rook::search {
namespace {

constexpr std::size_t pairs_compared = 8;
constexpr std::size_t most_draws = 40;

bool only_reads(const Candidate& candidate) {
  const std::string& method = candidate.action->request.method;
  return method == "GET" || method == "HEAD";
}

}  // namespace

bool RacePicker::share_something(const model::Call& one, const model::Call& other) const {
  if (one.refs.empty() || other.refs.empty()) {
    return one.action == other.action || one.actor == other.actor;
  }
  const auto theirs = notebook_.family_of(other);
  const auto ours = notebook_.family_of(one);
  return one.refs == other.refs || std::ranges::find_first_of(ours, theirs) != ours.end();
}

std::optional<Candidate> RacePicker::draw_partner(engine::Situation& situation,
                                                  const Candidate& first,
                                                  const std::vector<double>& weights) {
  enum Partner : std::uint8_t { twin, same_action, any_action };
  constexpr std::array odds{0.3, 0.3, 0.4};
  const std::size_t kind = random_.weighted(odds);
  if (kind == twin) return first;
  auto partner = kind == same_action ? calls_.draw(situation, {.action = first.call.action}, {})
                                     : calls_.draw_any(situation, weights);
  return partner && share_something(first.call, partner->call) ? partner : std::nullopt;
}

double RacePicker::promise(const Pair& pair) const {
  // Two reads cannot race; one can, by filling a cache with what the other is about to change.
  double writes = 1;
  for (const Candidate* member : {&pair.first, &pair.second}) {
    if (only_reads(*member)) writes *= 0.15;
  }
  const double novelty = 0.1 + 1.0 / (1 + plan_.knowledge->visits(pair.key));
  return writes * novelty * calls_.usefulness(pair.first) * calls_.usefulness(pair.second);
}

model::Step RacePicker::form_group(Pair pair, std::size_t room) {
  model::Call& first = pair.first.call;
  model::Call& second = pair.second.call;
  values_.fill(*pair.first.action, first, ValuePicker::Aim::exhaust);
  if (first.action == second.action && random_.chance(0.8)) second.params = first.params;
  values_.fill(*pair.second.action, second, ValuePicker::Aim::exhaust);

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
  const auto weights = calls_.action_weights(true);
  if (weights.empty() || room < 2) return std::nullopt;

  std::vector<Pair> pairs;
  std::vector<double> promises;
  for (std::size_t draws = 0; draws < most_draws && pairs.size() < pairs_compared; ++draws) {
    auto first = calls_.draw_any(situation, weights);
    auto second = first ? draw_partner(situation, *first, weights) : std::nullopt;
    if (!second) continue;
    Hash key = Hash().add(first->setting.kind).add(second->setting.kind);
    key.add(first->call.actor == second->call.actor ? 1 : 0);
    for (const std::size_t index : notebook_.family_of(first->call)) {
      key.add(notebook_.notes(notebook_.world().entities()[index]).portrait.shape);
    }
    pairs.push_back({std::move(*first), std::move(*second), key.value()});
    promises.push_back(promise(pairs.back()));
  }
  if (pairs.empty()) return std::nullopt;
  Pair& chosen = pairs[random_.weighted(promises)];
  const Key key = chosen.key;
  return Race{form_group(std::move(chosen), room), key};
}

}  // namespace rook::search
