#include "rook/support/private_folder.h"

#include <sys/stat.h>

namespace rook {

void make_private_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  ::mkdir(folder.c_str(), S_IRWXU);
}

}  // namespace rook
