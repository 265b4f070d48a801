#include "rook/engine/renaming.h"

namespace rook::engine {

void Renaming::expect(const model::Call& stored) {
  for (const auto& [type, name] : stored.captures) {
    if (model::lookup(names_, name) == nullptr) names_.emplace_back(name, std::nullopt);
  }
}

void Renaming::learn(const model::Step& stored, const StepRecord& ran) {
  const auto& calls = ran.step.calls;
  for (std::size_t member = 0; member < calls.size(); ++member) {
    learn(stored.calls[ran.members[member]], calls[member]);
  }
  // Of two like members, the other may have won this time.
  for (const model::Call& loser : stored.calls) {
    for (std::size_t member = 0; member < calls.size(); ++member) {
      const model::Call& as_stored = stored.calls[ran.members[member]];
      if (as_stored.captures.empty() && as_stored.action == loser.action) {
        learn(loser, calls[member]);
      }
    }
  }
}

void Renaming::learn(const model::Call& stored, const model::Call& ran) {
  for (const auto& [type, name] : stored.captures) {
    auto* known = model::lookup(names_, name);
    const auto* actual = model::lookup(ran.captures, type);
    if (known != nullptr && !*known && actual != nullptr) *known = *actual;
  }
}

void Renaming::redirect(const std::string& from, const std::string& to) {
  for (auto& [stored, actual] : names_) {
    if (actual == from) actual = to;
  }
}

std::optional<std::string> Renaming::resolve(const std::string& stored_name) const {
  const auto* known = model::lookup(names_, stored_name);
  return known != nullptr ? *known : stored_name;
}

}  // namespace rook::engine
