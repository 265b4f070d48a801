#include "rook/engine/unstable_fields.h"

namespace rook::engine {

void UnstableFields::add_drifting(const std::string& field) {
  const std::lock_guard lock(mutex_);
  drifting_.insert(field);
}

void UnstableFields::add_varying(const std::string& field) {
  const std::lock_guard lock(mutex_);
  varying_.insert(field);
}

bool UnstableFields::skipped_by(model::Builtin builtin, const std::string& field) const {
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
