#include "corpus.h"

#include <algorithm>

namespace rook::search {
namespace {

constexpr std::size_t entries_per_tier = 300;
constexpr std::size_t most_awaiting_restart = 40;
constexpr std::array<double, tier_count> tier_weights{8, 3, 2, 0.5};

}  // namespace

model::Sequence Corpus::Entry::beginning() const {
  return {steps->begin(), steps->begin() + static_cast<std::ptrdiff_t>(length)};
}

std::optional<Tier> Corpus::claim(const std::vector<Feature>& features, std::size_t length) {
  const auto steps = static_cast<std::uint8_t>(std::min<std::size_t>(length, UINT8_MAX));
  std::optional<Tier> best;
  for (const auto& [key, tier] : features) {
    std::uint8_t& shortest = shortest_[key % shortest_.size()];
    if (shortest != 0 && shortest <= steps) continue;
    shortest = steps;
    best = std::min(best.value_or(tier), tier);
  }
  return best;
}

void Corpus::add(const engine::Trace& trace, const std::vector<Lesson>& lessons, Random& random) {
  const auto kept = std::make_shared<model::Sequence>();
  for (std::size_t index = 0; index < std::min(lessons.size(), trace.steps.size()); ++index) {
    const Lesson& lesson = lessons[index];
    const model::Step& step = trace.steps[index].step;
    const bool got_somewhere =
        lesson.effect == Effect::changed || (lesson.effect == Effect::accepted && !step.is_fault());
    if (!got_somewhere) continue;
    kept->push_back(step);
    const auto tier = claim(lesson.features, kept->size());
    if (!tier) continue;
    const Entry entry{kept, kept->size()};
    insert(*tier, entry, random);
    if (tier == Tier::behaviour && awaiting_restart_.size() < most_awaiting_restart) {
      awaiting_restart_.push_back(entry);
    }
  }
}

void Corpus::insert(Tier tier, Entry entry, Random& random) {
  auto& entries = tiers_[static_cast<std::size_t>(tier)];
  if (entries.size() < entries_per_tier) {
    entries.push_back(std::move(entry));
    return;
  }
  Entry& one = entries[random.below(entries.size())];
  Entry& other = entries[random.below(entries.size())];
  (one.picks > other.picks ? one : other) = std::move(entry);
}

bool Corpus::empty() const {
  return std::ranges::all_of(tiers_, [](const auto& entries) { return entries.empty(); });
}

model::Sequence Corpus::pick(Random& random) {
  constexpr int drawn_per_tier = 4;
  std::vector<Entry*> drawn;
  std::vector<double> weights;
  for (std::size_t tier = 0; tier < tier_count; ++tier) {
    auto& entries = tiers_[tier];
    for (int draw = 0; draw < drawn_per_tier && !entries.empty(); ++draw) {
      Entry& entry = entries[random.below(entries.size())];
      drawn.push_back(&entry);
      // Short beginnings come about by themselves; long ones have to be remembered.
      weights.push_back(tier_weights[tier] * static_cast<double>(entry.length) /
                        static_cast<double>(1 + entry.picks));
    }
  }
  Entry& chosen = *drawn[random.weighted(weights)];
  ++chosen.picks;
  return chosen.beginning();
}

std::optional<model::Sequence> Corpus::pick_for_restart() {
  if (awaiting_restart_.empty()) return std::nullopt;
  // An action that no restart has followed goes first.
  const auto times_followed = [&](const Entry& entry) {
    const auto& calls = (*entry.steps)[entry.length - 1].calls;
    return calls.empty() ? &restarts_after_[""] : &restarts_after_[calls.front().action];
  };
  const auto chosen = std::ranges::min_element(
      awaiting_restart_, {}, [&](const Entry& entry) { return *times_followed(entry); });
  ++*times_followed(*chosen);
  model::Sequence steps = chosen->beginning();
  awaiting_restart_.erase(chosen);
  return steps;
}

}  // namespace rook::search
