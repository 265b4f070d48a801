#pragma once

#include <string>
#include <vector>

#include "privacy/repo_files.h"

namespace rook::agent {

struct Excerpt {
  std::string name;
  std::size_t first_line = 1;

  bool operator==(const Excerpt&) const = default;
};

// The parts of a prompt. Their secrets are masked already.
struct PromptParts {
  std::string role;
  std::string task;
  std::string schema;
  std::vector<Excerpt> excerpts;     // The most useful first.
  std::vector<std::string> refused;  // Asked for, but not to be sent.
  bool offers_files = false;
  std::vector<std::string> problems;  // With the last answer.
  std::string last_answer;
};

// The text of a prompt, within `budget` bytes unless the schema alone is larger. It always starts
// with rook's own words, so that a CLI cannot take it for a slash command.
std::string write_prompt(const PromptParts& parts, const RepoFiles& files, std::size_t budget);

}  // namespace rook::agent
