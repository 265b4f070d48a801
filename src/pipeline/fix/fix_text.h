#pragma once

#include <string>

#include "fix/bundle.h"

// What a commit and a pull request say of a verified fix.
namespace rook::pipeline {

std::string write_commit_message(const Fix& fix, const Bundle& bundle);
ship::PullRequest write_pull_request(const Fix& fix, const Bundle& bundle);

}  // namespace rook::pipeline
