#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/temp_dir.h"
#include "rook/support/files.h"
#include "rook/survey/survey.h"
#include "rook/value/json.h"

namespace rook::test {

using Files = std::map<std::string, std::string>;
using Lines = std::vector<std::string>;

inline survey::Survey survey_of(const Files& files, agent::Agent* agent = nullptr) {
  const TempDir repo;
  for (const auto& [name, text] : files) {
    write_file(repo / name, text);
  }
  return survey::scout(repo.path(), agent);
}

// Gives its answers in turn, and then none.
struct ScriptedAgent : agent::Agent {
  explicit ScriptedAgent(Lines script) : answers(std::move(script)) {}

  std::optional<Value> ask(const agent::Question& question) override {
    prompts.push_back(question.prompt);
    if (prompts.size() > answers.size()) return std::nullopt;
    auto answer = try_parse_json(answers[prompts.size() - 1]);
    if (question.check) faults = question.check(*answer);
    return answer;
  }
  std::string describe_cost() const override { return ""; }

  Lines answers;
  Lines prompts;
  Lines faults;
};

}  // namespace rook::test
