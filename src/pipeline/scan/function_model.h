#pragma once

#include <optional>
#include <string>

#include "rook/evidence/replay.h"

// A Python function as the engine sees it: one action, whose reply tells what was raised.
namespace rook::pipeline {

// `params` is written as under an action in rook.yaml. The model's one rule is that nothing is
// raised but what `known` names. Throws Error.
model::Model model_of_function(const std::string& name, const Value& params,
                               const Value::List& known);

struct Raised {
  std::string type;
  bool is_documented = false;
};

// Words a break as the call that it was. Empty if it shows no exception.
std::optional<Raised> describe_call(evidence::Counterexample& counterexample);

// What is stored with a finding: once fixed, the call may raise only what the docstring names.
model::Rule rule_against(const std::string& function, const std::string& exception);

evidence::Replay replay_call(engine::Target& adapter, const evidence::Counterexample& stored,
                             std::optional<int> times);

}  // namespace rook::pipeline
