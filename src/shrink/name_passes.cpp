#include <algorithm>
#include <ranges>

#include "edits.h"
#include "passes.h"

namespace rook::shrink {
namespace {

using model::Sequence;

struct Captured {
  std::string type;
  std::string name;
  Place place;
};

std::vector<Captured> captured_in(const Sequence& sequence) {
  std::vector<Captured> entities;
  for (const Place& place : places_in(sequence)) {
    const model::Call* call = call_at(sequence, place);
    if (call == nullptr) continue;
    for (const auto& [type, name] : call->captures) {
      entities.push_back({type, name, place});
    }
  }
  return entities;
}

// In the order of their first use.
std::vector<std::string> actors_in(const model::Model& model, const Sequence& sequence) {
  std::vector<std::string> actors;
  const auto add = [&](const std::string& name) {
    if (model.find_actor(name) && std::ranges::count(actors, name) == 0) actors.push_back(name);
  };
  for (const model::Step& step : sequence) {
    for (const model::Call& call : step.calls) {
      if (call.actor) add(*call.actor);
      for (const auto& [name, entity] : call.refs) {
        add(entity);
      }
    }
  }
  return actors;
}

// The first customer to act becomes customer1.
Sequence with_actors_renumbered(const model::Model& model, Sequence sequence) {
  const auto actors = actors_in(model, sequence);
  for (const std::string& actor : actors) {
    sequence = renamed(std::move(sequence), actor, "?" + actor);
  }
  std::vector<const model::Role*> roles;
  for (const std::string& actor : actors) {
    const model::Role* role = model.find_actor(actor)->role;
    const auto index = static_cast<int>(std::ranges::count(roles, role));
    sequence = renamed(std::move(sequence), "?" + actor, role->actor_name(index));
    roles.push_back(role);
  }
  return sequence;
}

bool try_to_merge_entities(Shrinker& shrinker) {
  const Sequence best = shrinker.best();
  const auto entities = captured_in(best);
  for (const Captured& dropped : entities) {
    for (const Captured& kept : entities) {
      if (kept.type != dropped.type || kept.name == dropped.name) continue;
      const Sequence merged = renamed(without(best, {dropped.place}), dropped.name, kept.name);
      if (shrinker.consider(merged)) return true;
      // Whoever worked on the dropped entity may have had the right only as its owner.
      const auto& old_owner = call_at(best, dropped.place)->actor;
      const auto& new_owner = call_at(best, kept.place)->actor;
      if (old_owner && new_owner && shrinker.consider(renamed(merged, *old_owner, *new_owner))) {
        return true;
      }
    }
  }
  return false;
}

bool try_to_merge_actors(Shrinker& shrinker) {
  const auto actors = actors_in(shrinker.model(), shrinker.best());
  for (const std::string& kept : actors) {
    for (const std::string& dropped : actors | std::views::reverse) {
      if (dropped == kept) continue;
      const Sequence merged = renamed(shrinker.best(), dropped, kept);
      if (shrinker.consider(with_actors_renumbered(shrinker.model(), merged))) return true;
    }
  }
  return false;
}

bool try_other_actors(Shrinker& shrinker, const Sequence& best, const Place& place) {
  for (const std::string& actor : actors_in(shrinker.model(), best)) {
    Sequence changed = best;
    changed[place.step].calls[place.member].actor = actor;
    if (shrinker.consider(std::move(changed))) return true;
  }
  return false;
}

// Drops the step, and gives `to` what one of the steps before it did to `from`.
bool try_to_redirect(Shrinker& shrinker, const Sequence& best, const Place& dropped,
                     const std::string& from, const std::string& to) {
  for (const Place& place : places_in(best)) {
    if (place.step >= dropped.step || call_at(best, place) == nullptr) continue;
    Sequence changed = best;
    auto& refs = changed[place.step].calls[place.member].refs;
    const auto ref = std::ranges::find(refs, from, &std::pair<std::string, std::string>::second);
    if (ref == refs.end()) continue;
    ref->second = to;
    if (shrinker.consider(without(changed, {dropped}))) return true;
  }
  return false;
}

}  // namespace

// What a step moves from one entity to another could have been put there in the first place.
void skip_handovers(Shrinker& shrinker) {
  const Sequence best = shrinker.best();
  for (const Place& place : places_in(best)) {
    const model::Call* call = call_at(best, place);
    if (call == nullptr || place.step + 1 == best.size()) continue;
    const auto& requirements = shrinker.model().find_action(call->action)->requirements;
    for (const model::Requirement& giver : requirements) {
      for (const model::Requirement& taker : requirements) {
        const std::string& from = *model::lookup(call->refs, giver.name);
        const std::string& to = *model::lookup(call->refs, taker.name);
        if (giver.type != taker.type || from == to) continue;
        if (try_to_redirect(shrinker, best, place, from, to)) return;
      }
    }
  }
}

void merge_entities(Shrinker& shrinker) {
  while (try_to_merge_entities(shrinker)) {
  }
}

void merge_actors(Shrinker& shrinker) {
  while (try_to_merge_actors(shrinker)) {
  }
  shrinker.consider(with_actors_renumbered(shrinker.model(), shrinker.best()));
}

void rebind_references(Shrinker& shrinker) {
  const Sequence best = shrinker.best();
  const auto entities = captured_in(best);
  for (const Place& place : places_in(best)) {
    const model::Call* call = call_at(best, place);
    if (call == nullptr) continue;
    for (const auto& requirement : shrinker.model().find_action(call->action)->requirements) {
      for (const Captured& earlier : entities) {
        if (earlier.type != requirement.type || earlier.place.step >= place.step) continue;
        Sequence rebound = best;
        auto& refs = rebound[place.step].calls[place.member].refs;
        *model::lookup(refs, requirement.name) = earlier.name;
        if (shrinker.consider(std::move(rebound))) return;
      }
    }
    if (call->actor && try_other_actors(shrinker, best, place)) return;
  }
}

}  // namespace rook::shrink
