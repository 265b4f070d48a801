#include "agents.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "rook/app/piles.h"
#include "rook/support/random.h"

namespace rook::pipeline {
namespace {

// Outside the workspace, which the app can write to and which is soon removed.
std::filesystem::path new_transcript_folder() {
  return app::rook_home() / "transcripts" /
         fmt::format("{:%Y%m%d-%H%M%S}-{:04x}", fmt::gmtime(std::time(nullptr)),
                     unpredictable_seed() & 0xffff);
}

}  // namespace

HiredAgent::HiredAgent(Site& site, const RunOptions& options, const Secrets& secrets,
                       const Listener& listener, agent::FileView view)
    : listener_(listener), transcript_(new_transcript_folder()) {
  const auto notice = [&](const std::string& text) { listener(Notice{secrets.redact(text)}); };
  agent_ = agent::open_agent(site.choose_agent(options.agent),
                             {site.options().repo, app::rook_home(), transcript_, secrets, notice},
                             std::move(view));
  if (agent_) app::trim(app::Pile::transcripts, app::rook_home());
}

void HiredAgent::tell_cost() const {
  if (!agent_) return;
  if (const std::string cost = agent_->describe_cost(); !cost.empty()) {
    listener_(AgentUsed{cost, transcript_});
  }
}

}  // namespace rook::pipeline
