#include "planning/corpus.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

namespace rook::search {
namespace {

constexpr std::size_t cells_per_tier = 300;
constexpr std::array<double, tier_count> tier_shares{10, 1.2, 2, 1.2};

bool is_used(const std::string& entity, std::span<const model::Step> steps) {
  const auto is_it = [&](const auto& ref) { return ref.second == entity; };
  return std::ranges::any_of(steps, [&](const model::Step& step) {
    return !step.calls.empty() && std::ranges::any_of(step.calls.front().refs, is_it);
  });
}

// Without the steps that make an entity which the rest never uses, and those that work on it.
model::Sequence without_bystanders(model::Sequence steps) {
  std::set<std::string> needed;
  for (std::size_t index = steps.size(); index-- > 0;) {
    if (steps[index].calls.empty()) continue;
    const model::Call& call = steps[index].calls.front();
    const auto is_needed = [&](const auto& named) { return needed.contains(named.second); };
    const bool is_about_actor = call.refs.empty() && call.captures.empty();
    if (!needed.empty() && !is_about_actor && std::ranges::none_of(call.refs, is_needed) &&
        std::ranges::none_of(call.captures, is_needed)) {
      steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index));
      continue;
    }
    for (const auto& [name, entity] : call.refs) {
      needed.insert(entity);
    }
  }
  return steps;
}

}  // namespace

model::Sequence Corpus::Cell::steps() const {
  return {path->steps.begin(), path->steps.begin() + static_cast<std::ptrdiff_t>(length)};
}

// A guess at a shorter way, without the loops in this one and some of the steps that did little. If
// it arrives, it takes the cell.
model::Sequence Corpus::Cell::shortcut(Random& random) const {
  const auto& modes = path->world_modes;
  const auto action_of = [&](std::size_t index) {
    const auto& calls = path->steps[index].calls;
    return calls.empty() ? "" : calls.front().action;
  };
  const auto makes_something = [&](std::size_t index) {
    const auto& calls = path->steps[index].calls;
    return !calls.empty() && !calls.front().captures.empty();
  };
  const auto makes_something_unused = [&](std::size_t index) {
    return makes_something(index) &&
           !is_used(path->steps[index].calls.front().captures.front().second,
                    std::span(path->steps).first(length));
  };
  model::Sequence steps;
  for (std::size_t index = 0; index < length; ++index) {
    const bool is_slight = path->effects[index] < Effect::moved || makes_something_unused(index);
    if (!is_slight || action_of(index) == action_of(length - 1) || random.chance(0.5))
      steps.push_back(path->steps[index]);
    const std::size_t from = index;
    for (std::size_t later = from + 1; later + 1 < length; ++later) {
      // Repeats of the last action may be the very count that was reached.
      if (action_of(later) == action_of(length - 1) || makes_something(later)) break;
      if (modes[later] == modes[from]) index = later;
    }
  }
  return without_bystanders(std::move(steps));
}

// Low for a dead end, and for a cell made of a field that has since turned out to be noise.
double Corpus::Yield::promise() const {
  const double news = (0.5 + with_news) / (3 + sequences);
  const double reach = (4.0 + further_steps) / (2 + sequences);
  const int lost = std::max(0, astray - 1);
  return std::pow(news, 0.7) * std::sqrt(reach) / (1.0 + lost * static_cast<double>(lost));
}

void Corpus::add(std::size_t sequence, const engine::Trace& trace,
                 const std::vector<Lesson>& lessons, Random& random) {
  const auto path = std::make_shared<Path>();
  std::set<Key> reached;
  bool brought_news = false;
  for (std::size_t index = 0; index < std::min(lessons.size(), trace.steps.size()); ++index) {
    const Lesson& lesson = lessons[index];
    const model::Step& step = trace.steps[index].step;
    if (lesson.effect >= (step.is_fault() ? Effect::changed : Effect::accepted)) {
      path->steps.push_back(step);
      path->effects.push_back(lesson.effect);
      path->world_modes.push_back(lesson.world_mode);
    }
    if (path->steps.empty()) continue;
    for (const Feature& feature : lesson.features) {
      const bool is_new = reached.insert(feature.key).second && reach(feature, path, random);
      brought_news = brought_news || (is_new && feature.tier != Tier::story);
    }
  }
  credit(sequence, lessons, brought_news);
}

void Corpus::credit(std::size_t sequence, const std::vector<Lesson>& lessons, bool brought_news) {
  const auto origin = origins_.extract(sequence);
  Cell* cell = origin ? find(origin.mapped().feature) : nullptr;
  if (cell == nullptr) return;
  const auto further = std::span(lessons).subspan(std::min(origin.mapped().length, lessons.size()));
  Yield& yield = cell->yield;
  ++yield.sequences;
  ++yield.astray;
  yield.with_news += brought_news ? 1 : 0;
  yield.further_steps +=
      static_cast<int>(std::ranges::count(further, Effect::moved, &Lesson::effect));
}

Corpus::Cell* Corpus::find(Key feature) {
  const auto place = places_.find(feature);
  if (place == places_.end()) return nullptr;
  const auto [tier, index] = place->second;
  return &tiers_[static_cast<std::size_t>(tier)][index];
}

bool Corpus::reach(const Feature& feature, const std::shared_ptr<const Path>& path,
                   Random& random) {
  const std::size_t length = path->steps.size();
  if (Cell* cell = find(feature.key)) {
    ++cell->hits;
    cell->yield.astray = 0;
    // One that is as short has other values, which may lead further.
    if (length < cell->length || (length == cell->length && random.chance(0.25))) {
      cell->path = path;
      cell->length = length;
    }
    return false;
  }

  auto& cells = tiers_[static_cast<std::size_t>(feature.tier)];
  std::size_t index = cells.size();
  auto was_seen = seen_[feature.key % seen_.size()];
  if (index < cells_per_tier) {
    cells.emplace_back();
  } else {
    if (was_seen) return false;
    const std::size_t one = random.below(cells.size());
    const std::size_t other = random.below(cells.size());
    index = cells[one].hits > cells[other].hits ? one : other;
    places_.erase(cells[index].feature);
  }
  was_seen = true;
  cells[index] = {.feature = feature.key, .path = path, .length = length, .hits = 1};
  places_[feature.key] = {feature.tier, index};
  return true;
}

model::Sequence Corpus::pick(std::size_t sequence, Random& random) {
  std::array<double, tier_count> shares = tier_shares;
  for (std::size_t tier = 0; tier < tier_count; ++tier) {
    if (tiers_[tier].empty()) shares[tier] = 0;
  }
  auto& cells = tiers_[random.weighted(shares)];
  std::vector<double> weights;
  for (const Cell& cell : cells) {
    // Short ways come about by themselves, and one that fills the sequence leaves no room to go on.
    const double filled = static_cast<double>(cell.length) / max_steps_;
    const double room = std::max(0.1, 1 - filled * filled * filled * filled);
    const std::size_t visits = 5 + cell.hits + cell.picks / 2;
    weights.push_back(cell.yield.promise() * room * std::sqrt(filled) /
                      std::pow(static_cast<double>(visits), 1.3));
  }
  Cell& chosen = cells[random.weighted(weights)];
  ++chosen.picks;
  origins_[sequence] = {chosen.feature, chosen.length};
  return random.chance(0.35) ? chosen.shortcut(random) : chosen.steps();
}

std::optional<model::Sequence> Corpus::pick_for_restart() {
  Cell* best = nullptr;
  int* fewest = nullptr;
  for (const Tier tier : {Tier::watched, Tier::fact}) {
    for (Cell& cell : tiers_[static_cast<std::size_t>(tier)]) {
      const auto& calls = cell.path->steps[cell.length - 1].calls;
      if (cell.was_restarted || calls.empty()) continue;
      int& restarts = restarts_after_[calls.front().action];
      if (fewest != nullptr && restarts >= *fewest) continue;
      best = &cell;
      fewest = &restarts;
    }
  }
  if (best == nullptr) return std::nullopt;
  ++*fewest;
  best->was_restarted = true;
  return best->steps();
}

}  // namespace rook::search
