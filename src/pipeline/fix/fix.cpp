#include "rook/pipeline/fix.h"

#include <array>

#include "rook/support/secrets.h"

namespace rook::pipeline {

bool Fix::patch_holds_secret() const {
  return diff.find(Secrets::mask) != std::string::npos;
}

std::string_view to_string(Fix::Verdict verdict) {
  constexpr std::array names{"not_tried", "verified", "not_verified", "could_not_tell"};
  return names[static_cast<std::size_t>(verdict)];
}

}  // namespace rook::pipeline
