#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "rook/model/rule.h"

namespace rook::search {

using Key = std::uint64_t;

// What a step did, from the least to the most.
enum class Effect : std::uint8_t {
  harmful,  // It got no reply, which costs a timeout or a restart.
  refused,
  accepted,  // It changed nothing that can be seen, though perhaps something that cannot.
  changed,
  stirred,  // It filled or emptied something, which may let other steps through.
  moved,    // It made an entity, changed a status, or touched what a rule is about.
};

// What the rules are about, and what earlier sequences taught. Each sequence reads a copy that no
// longer changes. The tables have a fixed size, so a long search needs no more memory; keys that
// collide only blur the guidance.
class Knowledge {
 public:
  explicit Knowledge(const std::vector<const model::Rule*>& rules);

  // Whether a rule mentions a field of this name, or is checked after this action.
  bool watches_field(Key name) const { return watched_fields_.contains(name); }
  bool watches_action(Key name) const { return watched_actions_.contains(name); }
  // Whether a refusal can itself break a rule.
  bool watches_refusals() const { return watches_refusals_; }

  // What was never tried looks promising.
  struct Odds {
    int tries = 0;
    int successes = 0;
    double acceptance = 1;
    double worth = 1;  // Of a try that is accepted, from 0 to 1.
    double harm = 0;
  };

  Odds odds(Key key) const;
  void add_outcome(Key key, Effect effect);

  int visits(Key key) const { return visits_[key % visits_.size()]; }
  void add_visit(Key key);

  // Whether the same steps give a field the same value, so that it may steer the search.
  enum class Trust : std::uint8_t { unknown, repeatable, noise };
  Trust trust(Key field) const;
  void set_trust(Key field, Trust trust) { trust_[field] = trust; }

 private:
  struct Outcomes {
    std::uint8_t tries = 0;
    std::uint8_t successes = 0;
    std::uint8_t worth = 0;  // In quarters.
    std::uint8_t harmful = 0;
  };

  std::set<Key> watched_fields_;
  std::set<Key> watched_actions_;
  bool watches_refusals_ = false;
  std::vector<Outcomes> outcomes_ = std::vector<Outcomes>(1 << 15);
  std::vector<std::uint16_t> visits_ = std::vector<std::uint16_t>(1 << 16);
  std::map<Key, Trust> trust_;
};

}  // namespace rook::search
