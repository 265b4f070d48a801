#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "rook/agent/agent.h"
#include "rook/engine/target.h"
#include "rook/lawmaker/proposal.h"

// What follows the built-in Lawmaker: an agent's rules, the Critic, the Strategist and the Test
// Designer.
namespace rook::lawmaker {

// A short search with no rule, for the Lawmaker to learn from.
std::vector<search::Recording> record_traffic(const model::Model& model, engine::Target& target,
                                              Secrets& secrets);

struct Court {
  const Material& material;
  engine::Target& target;
  agent::Agent* agent = nullptr;
  Secrets& secrets;
  std::function<void()> still_working;
};

// Rules that the agent would add to those; none if there is no agent.
std::vector<Proposal> ask_for_rules(const Court& court, const std::vector<Proposal>& so_far);

struct Verdict {
  Proposal proposal;
  std::string objection;  // Empty if the Critic passes it.
  std::size_t checks = 0;
  bool broke = false;  // In the trial, which confirms nothing.

  bool passed() const { return objection.empty(); }
  // Whether `--auto` approves it.
  bool needs_no_person() const;
};

// The Rule Critic reads each rule, and then tries it on the app. Ids come out unique.
std::vector<Verdict> criticise(std::vector<Proposal> proposals, const Court& court);

// What a model gains from the proposals, each under its own status.
model::Draft additions_for(const std::vector<Proposal>& proposals);

// The Strategist changes the weights of those of `actions` that have the default one.
void set_weights(std::vector<model::DraftAction>& actions, const model::Model& with_rules,
                 const Court& court);

// The Test Designer's scenarios for the model's approved rules.
std::vector<model::Scenario> design_scenarios(const model::Model& with_rules, const Court& court);

}  // namespace rook::lawmaker
