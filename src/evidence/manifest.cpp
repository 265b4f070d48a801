#include "rook/evidence/manifest.h"

#include <algorithm>

#include "rook/evidence/witness.h"

namespace rook::evidence {
namespace {

// Where the binding is, or would go. Shorter ids come first, so that cx_1000 follows cx_999.
auto place_of(const std::vector<Binding>& bindings, std::string_view cx_id) {
  const auto rank = [](std::string_view id) { return std::pair(id.size(), id); };
  return std::ranges::partition_point(
      bindings, [&](const Binding& binding) { return rank(binding.cx_id) < rank(cx_id); });
}

}  // namespace

Binding bind_counterexample(const SourceFile& file) {
  const Counterexample counterexample = parse_counterexample(file);
  return {.cx_id = std::filesystem::path(file.name).stem().string(),
          .rule_id = counterexample.rule.id,
          .rule_hash = rule_hash(counterexample.rule),
          .witness_hash = witness_hash(counterexample),
          .record_hash = record_hash(file)};
}

const Binding* Manifest::find(std::string_view cx_id) const {
  const auto found = place_of(bindings_, cx_id);
  return found != bindings_.end() && found->cx_id == cx_id ? &*found : nullptr;
}

void Manifest::put(Binding binding) {
  const auto place = place_of(bindings_, binding.cx_id);
  if (find(binding.cx_id) != nullptr) {
    bindings_[static_cast<std::size_t>(place - bindings_.cbegin())] = std::move(binding);
  } else {
    bindings_.insert(place, std::move(binding));
  }
}

void Manifest::erase(std::string_view cx_id) {
  if (find(cx_id) != nullptr) bindings_.erase(place_of(bindings_, cx_id));
}

void Manifest::rebind_helper(const BoundFile& helper) {
  for (Binding& binding : bindings_) {
    if (binding.helper && binding.helper->name == helper.name) binding.helper = helper;
  }
}

}  // namespace rook::evidence
