#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "rook/git/checkout.h"
#include "rook/support/error.h"

// Puts a verified fix on a branch, and that in a pull request. It is handed all the text.
namespace rook::ship {

struct Delivery {
  std::string branch;   // The same for one finding in every run, which is how a later run finds it.
  std::string message;  // The commit's.
  git::Changes fix;     // Against HEAD.
  git::Changes evidence;  // The files under rook/, which may lie untracked in the checkout.
};

struct Shipment {
  std::string branch;
  std::string commit;
  std::string pull_request_url;
  bool found_pull_request = false;  // An earlier run had opened it.
  std::vector<std::string> notices;
  std::vector<std::string> next_commands;  // For a shell in the current folder.
  std::string wanted_branch;               // The delivery's, which may have been taken.
};

// One commit on HEAD, on a new branch. A branch that already holds the same is used again; one that
// holds something else is left alone, and another name taken. Throws Error.
Shipment commit_fix(const git::Checkout& checkout, const Delivery& delivery);

// "OWNER/REPO", if the checkout came from GitHub.
std::optional<std::string> github_name(const git::Checkout& checkout);

struct PullRequest {
  std::string title;
  std::string body;  // Markdown.
};

// Pushes the branch, and opens its pull request or finds it open. Throws Error and Interrupted.
void open_pull_request(const git::Checkout& checkout, const PullRequest& text, Shipment& shipment);

// Whether `rook run` was given a git URL, or an OWNER/REPO that is no path here.
bool is_remote(const std::string& location);
// A checkout of its default branch under `home`. Throws Error and Interrupted.
std::filesystem::path fetch(const std::string& location, const std::filesystem::path& home);

}  // namespace rook::ship
