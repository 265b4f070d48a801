#include "unfinished_saves.h"

#include <fcntl.h>

#include <algorithm>

#include "rook/evidence/store.h"
#include "rook/support/descriptor.h"

namespace rook::pipeline {

namespace fs = std::filesystem;

UnfinishedSaves::UnfinishedSaves(const fs::path& repo)
    : folder_(evidence::Store(repo).file_of("").parent_path()) {}

fs::path UnfinishedSaves::mark_of(const std::string& id) const {
  return folder_ / ("." + id + ".unfinished");
}

void UnfinishedSaves::add(const std::string& id) const {
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  const Descriptor mark(::open(mark_of(id).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

void UnfinishedSaves::remove(const std::string& id) const {
  std::error_code ignored;
  fs::remove(mark_of(id), ignored);
}

std::vector<std::string> UnfinishedSaves::ids() const {
  std::vector<std::string> ids;
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(folder_, no_folder)) {
    const std::string id = entry.path().stem().string().substr(1);
    if (entry.path() == mark_of(id)) ids.push_back(id);
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace rook::pipeline
