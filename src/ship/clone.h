#pragma once

#include <filesystem>
#include <string>

#include "git_program.h"

namespace rook::ship {

// rook's own clone of a remote repository. Throws Error and Interrupted.
class Clone {
 public:
  Clone(std::filesystem::path folder, const std::string& url);

  // Makes it if need be, and checks out the remote's default branch as it is now. The branches and
  // the rook/ files of earlier runs stay.
  void update();

 private:
  std::string fetch_default_branch();
  void keep_local_commits(const std::string& branch, const std::string& target);
  void move_to(const std::string& branch, const std::string& target);

  std::filesystem::path folder_;
  std::string address_;  // Without credentials, to be stored and shown.
  GitProgram git_;
};

}  // namespace rook::ship
