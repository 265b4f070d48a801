#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rook/evidence/counterexample.h"

namespace rook::evidence {

// A repo's rook/counterexamples folder.
class Store {
 public:
  explicit Store(const std::filesystem::path& repo);

  // In the order of their numbers.
  std::vector<std::filesystem::path> files() const;
  // Takes an id or a path. Throws Error.
  std::filesystem::path find(const std::string& id_or_path) const;

  // Where a counterexample of that id is kept.
  std::filesystem::path file_of(const std::string& id) const;
  // The file that has the same rule and steps, if there is one.
  std::optional<std::filesystem::path> find_same(const Counterexample& counterexample) const;
  // The id after the highest that is in use; with `skipped`, a later one.
  std::string next_id(unsigned skipped = 0) const;

  struct Saved {
    std::filesystem::path file;
    bool is_new = false;  // False if a file had the same rule and steps already.
  };

  // Gives the counterexample its id. It overwrites nothing, even beside another run.
  Saved save(Counterexample& counterexample) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace rook::evidence
