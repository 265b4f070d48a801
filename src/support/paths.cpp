#include "rook/support/paths.h"

#include <algorithm>

namespace rook {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool leads_into(const fs::path& path, const fs::path& folder) {
  const fs::path real_folder = real_path(folder);
  return !real_folder.empty() && is_within(real_path(path), real_folder);
}

}  // namespace rook
