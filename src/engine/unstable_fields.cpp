#include "rook/engine/unstable_fields.h"

namespace rook::engine {

void UnstableFields::add_drifting(const Difference& seen) {
  if (settled_ != nullptr && seen.is_between_times()) settled_->add_drifting(seen);
  if (skipped_by(model::Builtin::durable, seen.field)) return;
  const std::lock_guard lock(mutex_);
  drifting_.insert(seen.field);
}

void UnstableFields::add_varying(const Difference& seen) {
  if (settled_ != nullptr && seen.is_between_times()) settled_->add_varying(seen);
  if (skipped_by(model::Builtin::serializable, seen.field)) return;
  const std::lock_guard lock(mutex_);
  varying_.insert(seen.field);
}

bool UnstableFields::skipped_by(model::Builtin builtin, const std::string& field) const {
  if (settled_ != nullptr && settled_->skipped_by(builtin, field)) return true;
  const std::lock_guard lock(mutex_);
  return drifting_.contains(field) ||
         (builtin == model::Builtin::serializable && varying_.contains(field));
}

std::vector<std::string> UnstableFields::list_for(model::Builtin builtin) const {
  if (builtin == model::Builtin::no_server_error) return {};
  const std::lock_guard lock(mutex_);
  auto fields = drifting_;
  if (builtin == model::Builtin::serializable) fields.insert(varying_.begin(), varying_.end());
  return {fields.begin(), fields.end()};
}

}  // namespace rook::engine
