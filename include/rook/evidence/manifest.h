#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rook/support/error.h"

namespace rook::evidence {

inline constexpr int manifest_version = 1;
// These are relative to a repo.
inline constexpr std::string_view regressions_folder = "rook/regressions";
inline constexpr std::string_view manifest_path = "rook/regressions/manifest.json";

// A file in rook/regressions/, and the fingerprint of its code.
struct BoundFile {
  std::string name;
  std::string hash;

  bool operator==(const BoundFile&) const = default;
};

// What a finding's files held when rook wrote them, or when the user last accepted them.
struct Binding {
  std::string cx_id;
  std::string rule_id;
  std::string rule_hash;
  std::string witness_hash;
  std::string record_hash;
  std::optional<BoundFile> test;  // Empty if none could be written.
  std::optional<BoundFile> helper;
  std::optional<std::string> expected_because;

  bool operator==(const Binding&) const = default;
};

// With no test yet. Its id is the file's name. Throws SourceError.
Binding bind_counterexample(const SourceFile& file);

class Manifest {
 public:
  // In the order of their numbers.
  const std::vector<Binding>& bindings() const { return bindings_; }
  const Binding* find(std::string_view cx_id) const;
  // Takes the place of one with the same id.
  void put(Binding binding);
  void erase(std::string_view cx_id);
  // Tests share their helper, so a new one is bound for all that use it.
  void rebind_helper(const BoundFile& helper);

  bool operator==(const Manifest&) const = default;

 private:
  std::vector<Binding> bindings_;
};

std::string serialise(const Manifest& manifest);
// Throws SourceError, also for the marks of a merge conflict.
Manifest parse_manifest(const SourceFile& file);
// The two manifests that git has interleaved; none if the file has no marks of a conflict.
std::vector<Manifest> parse_conflict(const SourceFile& file);

// A repo's rook/regressions/manifest.json. Failures throw Error.
class ManifestFile {
 public:
  explicit ManifestFile(const std::filesystem::path& repo);

  const std::filesystem::path& path() const { return path_; }
  bool exists() const;
  SourceFile read() const;
  // Empty if there is no file.
  Manifest load() const;
  void save(const Manifest& manifest) const;

  // Keeps other runs from changing the manifest and the tests until `work` returns.
  void while_locked(const std::function<void()>& work) const;
  // Loads, changes and, if that made a difference, saves it; all under the lock.
  void update(const std::function<void(Manifest&)>& change) const;

 private:
  std::filesystem::path path_;
};

}  // namespace rook::evidence
