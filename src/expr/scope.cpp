#include <algorithm>
#include <chrono>

#include "rook/expr/expression.h"

namespace rook::expr {

void Scope::bind(std::string_view name, Value value) {
  for (auto& binding : bindings_) {
    if (binding.first == name) {
      binding.second = std::move(value);
      return;
    }
  }
  // One allocation is then enough for nearly every scope.
  constexpr std::size_t typical_count = 8;
  bindings_.reserve(typical_count);
  bindings_.emplace_back(name, std::move(value));
}

const Value* Scope::find(std::string_view name) const {
  for (const auto& binding : bindings_) {
    if (binding.first == name) return &binding.second;
  }
  return parent_ == nullptr ? nullptr : parent_->find(name);
}

std::vector<std::string> Scope::names() const {
  auto names = parent_ == nullptr ? std::vector<std::string>() : parent_->names();
  for (const auto& binding : bindings_) {
    names.emplace_back(binding.first);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::int64_t Scope::midnight() const {
  if (midnight_) return *midnight_;
  if (parent_ != nullptr) return parent_->midnight();
  const std::chrono::sys_seconds today =
      std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return today.time_since_epoch().count();
}

}  // namespace rook::expr
