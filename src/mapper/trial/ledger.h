#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rook/mapper/trial.h"
#include "trial/repair/remedies.h"
#include "trial/rig/rig.h"

namespace rook::mapper::trial {

// How an action has fared.
struct Standing {
  std::optional<Script> witness;  // Calls that end with its being accepted.
  bool needs_state = false;       // Making what it requires is not enough.
  std::optional<Answer> refusal;
  std::set<std::string> gists;  // Of the refusals that repairs were tried on.
  bool is_excused = false;
  bool crashed = false;
  bool was_accepted_once = false;
  std::optional<std::vector<const model::DraftAction*>> walked_with;
  int tries = 0;
  std::size_t known = 0;  // How many types and roles there were at its latest try.
  std::string trouble;    // Why it could not be sent. Not redacted.
  std::string obstacle;   // Why it cannot be used, even if it is accepted.
  std::string failure;    // What it was answered before a repair, if that was a server error.

  bool works() const { return witness && obstacle.empty(); }
  bool is_open() const { return !witness && obstacle.empty() && !is_excused; }
};

struct Probe {
  const model::DraftAction* variant = nullptr;  // Stands in for the action of its name.
  std::vector<model::DraftReader> readers;
  // Otherwise actors with a password are kept from run to run, as hashing one takes an app long.
  bool fresh_actors = false;
};

// The draft under trial, and all that has been learned about it. Actions keep their places until
// the trial ends.
class Ledger {
 public:
  Ledger(model::Draft given, const Bench& given_bench, Listener listener);

  model::DraftAction& action(const std::string& name) { return draft.actions[places_.at(name)]; }
  Standing& standing(const std::string& name) { return standings_[name]; }
  model::DraftRole* find_role(const std::string& name);
  // Null for anything that is no actor's name.
  model::DraftRole* role_of(const std::string& actor);
  std::vector<model::DraftAction*> working_actions();
  std::vector<model::DraftReader> working_readers() const;
  Hints hints();

  // Only what these actions need, so that a run costs no more in a huge model than in a small one.
  model::Draft slice(std::set<std::string> actions, const Probe& probe);
  Run run(const Script& script, Probe probe = {});

  // "422: the app's words", without secrets, and short.
  std::string quote(const Answer& answer) const;
  std::string fit_to_show(const std::string& text, std::size_t length) const;
  // A stop's message, without its position in a model that nobody will see.
  std::string describe_trouble(const std::string& message) const;
  void note(std::string text);

  const Bench& bench;
  model::Draft draft;
  Rig rig;
  std::map<std::string, Script> recipes;  // By type: calls of which the last captures one.
  std::set<std::string> proven_readers;
  std::set<std::string> mended_readers;
  std::map<std::string, std::string> reader_faults;
  std::map<std::string, std::string> role_faults;
  std::vector<std::string> notes;

 private:
  Run run_once(const Script& script, const Probe& probe);

  std::map<std::string, std::size_t> places_;
  std::map<std::string, Standing> standings_;
};

std::string actor_name(const model::DraftRole& role, int index);

}  // namespace rook::mapper::trial
