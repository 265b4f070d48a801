#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "rook/agent/file_view.h"
#include "site.h"

namespace rook::pipeline {

// The user's agent, for one step of a run. There may be none.
class HiredAgent {
 public:
  HiredAgent(Site& site, const RunOptions& options, const Secrets& secrets,
             const Listener& listener, agent::FileView view = {});

  agent::Agent* get() const { return agent_.get(); }
  // What it has cost, if it was asked anything.
  void tell_cost() const;

 private:
  const Listener& listener_;
  std::filesystem::path transcript_;
  std::unique_ptr<agent::Agent> agent_;
};

}  // namespace rook::pipeline
