#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "lesson.h"
#include "rook/engine/trace.h"
#include "rook/support/random.h"

namespace rook::search {

// The beginnings of sequences that were the first to reach something, or reached it sooner than any
// before. Steps that got nowhere are left out, which leaves room to go further.
class Corpus {
 public:
  void add(const engine::Trace& trace, const std::vector<Lesson>& lessons, Random& random);

  bool empty() const;
  // Prefers the more telling entries, and those that were picked less.
  model::Sequence pick(Random& random);
  // An entry that ends in a change that no restart has followed yet, if there is one.
  std::optional<model::Sequence> pick_for_restart();

 private:
  struct Entry {
    std::shared_ptr<const model::Sequence> steps;
    std::size_t length = 0;
    std::size_t picks = 0;

    model::Sequence beginning() const;
  };

  std::optional<Tier> claim(const std::vector<Feature>& features, std::size_t length);
  void insert(Tier tier, Entry entry, Random& random);

  std::array<std::vector<Entry>, tier_count> tiers_;
  // By feature: the fewest steps that reached it, or 0.
  std::vector<std::uint8_t> shortest_ = std::vector<std::uint8_t>(1 << 20);
  std::vector<Entry> awaiting_restart_;
  std::map<std::string, int> restarts_after_;  // By action.
};

}  // namespace rook::search
