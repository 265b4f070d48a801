#include "rook/evidence/manifest.h"

#include <algorithm>

#include "rook/evidence/witness.h"

namespace rook::evidence {

Binding bind_counterexample(const SourceFile& file) {
  const Counterexample counterexample = parse_counterexample(file);
  return {.cx_id = std::filesystem::path(file.name).stem().string(),
          .rule_id = counterexample.rule.id,
          .rule_hash = rule_hash(counterexample.rule),
          .witness_hash = witness_hash(counterexample),
          .record_hash = record_hash(file)};
}

const Binding* Manifest::find(std::string_view cx_id) const {
  const auto found = std::ranges::find(bindings_, cx_id, &Binding::cx_id);
  return found == bindings_.end() ? nullptr : &*found;
}

void Manifest::put(Binding binding) {
  erase(binding.cx_id);
  const auto rank = [](const Binding& one) { return std::pair(one.cx_id.size(), one.cx_id); };
  const auto place = std::ranges::upper_bound(bindings_, rank(binding), {}, rank);
  bindings_.insert(place, std::move(binding));
}

void Manifest::erase(std::string_view cx_id) {
  std::erase_if(bindings_, [&](const Binding& binding) { return binding.cx_id == cx_id; });
}

void Manifest::rebind_helper(const BoundFile& helper) {
  for (Binding& binding : bindings_) {
    if (binding.helper && binding.helper->name == helper.name) binding.helper = helper;
  }
}

}  // namespace rook::evidence
