#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "git_program.h"
#include "origin.h"

namespace rook::ship {

// Talks to a checkout's remote from an empty repository that borrows the checkout's objects, so
// that none of the checkout's hooks or settings can run anything. Throws Error and Interrupted.
class Pusher {
 public:
  Pusher(const git::Checkout& checkout, const Origin& origin);

  // The remote's branches that match one of the patterns, each with its commit.
  std::map<std::string, std::string> branches(const std::vector<std::string>& patterns) const;
  // Whether the remote's branch has the same files as the commit.
  bool holds_same_files(const std::string& branch, const std::string& commit) const;
  // Never by force.
  void push(const std::string& commit, const std::string& branch) const;

 private:
  struct Scratch {
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::filesystem::path path;
  };

  std::string name_;
  Scratch scratch_;
  GitProgram git_;
};

}  // namespace rook::ship
