#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace rook::search {

using Key = std::uint64_t;

enum class Effect : std::uint8_t {
  changed,   // It made an entity, or changed a reading.
  accepted,  // It changed nothing that can be seen, though perhaps something that cannot.
  refused,
  harmful,  // It got no reply, which costs a timeout or a restart.
};

// What earlier sequences taught. Each sequence reads a copy that no longer changes. The tables have
// a fixed size, so a long search needs no more memory; keys that collide only blur the guidance.
class Knowledge {
 public:
  struct Odds {
    int tries = 0;
    double useful = 1;  // How likely a try is to get somewhere.
    double harmful = 0;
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
    std::uint8_t changed = 0;
    std::uint8_t accepted = 0;
    std::uint8_t harmful = 0;
  };

  std::vector<Outcomes> outcomes_ = std::vector<Outcomes>(1 << 15);
  std::vector<std::uint8_t> visits_ = std::vector<std::uint8_t>(1 << 17);
  std::map<Key, Trust> trust_;
};

}  // namespace rook::search
