#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "rook/support/error.h"
#include "rook/support/process.h"
#include "rook/support/secrets.h"

namespace rook::ship {

// The `git` program, which does the talking to remotes: libgit2 cannot push from a shallow clone,
// and knows neither ssh's configuration nor credential helpers. It runs no hook, asks nothing, and
// is only ever started in a repository that rook made.
class GitProgram {
 public:
  using Words = std::vector<std::string>;

  explicit GitProgram(std::filesystem::path folder);

  // Through the environment, which other users cannot read.
  void configure(const std::string& name, const std::string& value);

  // Both give what it printed, and throw Interrupted. `action` completes "cannot ...".
  std::string run(const Words& words, const std::string& action) const;
  CommandResult attempt(const Words& words) const;

 private:
  void offer_token();

  std::filesystem::path folder_;
  Environment environment_;
  Secrets secrets_;
};

// From the output of `git ls-remote`: each branch's commit, by the branch's name.
std::map<std::string, std::string> read_branches(const std::string& listing);

}  // namespace rook::ship
