#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rook::pipeline {

// A finding is several files, and a kill or a full disk can come between any two. An empty file
// beside the counterexample marks it until the last is written. That tells it from a finding whose
// test or entry somebody removed, which only `rook accept` may bind. Use it under the manifest's
// lock.
class UnfinishedSaves {
 public:
  explicit UnfinishedSaves(const std::filesystem::path& repo);

  // Where the mark cannot be made, the save will fail too, and say why.
  void add(const std::string& id) const;
  void remove(const std::string& id) const;
  // Needs no lock, as a first look.
  std::vector<std::string> ids() const;

 private:
  std::filesystem::path mark_of(const std::string& id) const;

  std::filesystem::path folder_;
};

}  // namespace rook::pipeline
