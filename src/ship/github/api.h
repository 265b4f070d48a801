#pragma once

#include <optional>
#include <string>

#include "rook/http/service.h"
#include "rook/ship/ship.h"

namespace rook::ship::github {

// One repository in GitHub's REST API. Everything throws Error and Interrupted.
class Api {
 public:
  // Looks the repository up, so that a token without access fails before anything is pushed.
  explicit Api(std::string name);

  const std::string& default_branch() const { return default_branch_; }
  // The address of the branch's open pull request.
  std::optional<std::string> find_pull_request(const std::string& branch) const;
  // The new one's address; empty if the branch already has one.
  std::optional<std::string> create_pull_request(const PullRequest& text, const std::string& branch,
                                                 const std::string& base) const;

 private:
  http::ServiceResponse call(const std::string& method, const std::string& url,
                             const std::string& body = {}) const;
  std::string repository_url() const;

  std::string name_;
  std::string token_;
  std::string default_branch_;
};

}  // namespace rook::ship::github
