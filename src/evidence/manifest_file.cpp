#include "rook/evidence/manifest.h"
#include "rook/support/encoding.h"
#include "rook/support/files.h"
#include "rook/support/folder_lock.h"

namespace rook::evidence {

namespace fs = std::filesystem;

ManifestFile::ManifestFile(const fs::path& repo)
    : path_((repo / manifest_path).lexically_normal()) {}

bool ManifestFile::exists() const {
  std::error_code ignored;
  return fs::exists(path_, ignored);
}

SourceFile ManifestFile::read() const {
  constexpr std::size_t largest = 16 << 20;
  return read_source(path_, largest);
}

Manifest ManifestFile::load() const {
  return exists() ? parse_manifest(read()) : Manifest();
}

void ManifestFile::save(const Manifest& manifest) const {
  rewrite_text(path_, serialise(manifest));
}

void ManifestFile::while_locked(const std::function<void()>& work) const {
  const FolderLock lock(path_.parent_path());
  work();
}

void ManifestFile::update(const std::function<void(Manifest&)>& change) const {
  while_locked([&] {
    const Manifest before = load();
    Manifest after = before;
    change(after);
    if (after != before) save(after);
  });
}

}  // namespace rook::evidence
