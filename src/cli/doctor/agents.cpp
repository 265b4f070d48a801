#include <fmt/format.h>

#include "doctor/checkup.h"
#include "rook/agent/agent.h"
#include "rook/agent/agent_check.h"
#include "rook/app/workspace.h"
#include "rook/support/error.h"
#include "rook/support/process.h"

namespace rook::cli {
namespace {

Symptom agent_symptom(const agent::AgentCheck& check, Symptom::State if_unusable) {
  if (check.problem.empty()) {
    return {.subject = check.label, .detail = "found; sends to " + check.destination};
  }
  return {check.label, if_unusable, check.problem, check.hint};
}

// No agent is taken from a repo. But the doctor is often called in the home folder, which is none,
// and which holds ~/.local/bin.
std::filesystem::path untrusted_folder(const std::filesystem::path& repo) {
  const std::filesystem::path users_home = current_environment()["HOME"];
  std::error_code ignored;
  const bool is_no_repo = std::filesystem::equivalent(repo, users_home, ignored) ||
                          std::filesystem::equivalent(repo, "/", ignored);
  return is_no_repo ? app::rook_home() / "workspaces" : repo;
}

Checkup examine_agents(const std::filesystem::path& home, const std::filesystem::path& repo) {
  const std::optional<std::string> chosen = agent::chosen_name(std::nullopt, home);
  Checkup checkup;
  for (const std::string& name : agent::known_agents()) {
    if (chosen && chosen->substr(0, chosen->find(':')) == name) continue;
    const agent::AgentCheck check = agent::check_agent(name, home, repo);
    checkup.symptoms.push_back(agent_symptom(check, Symptom::State::lacking));
  }
  if (chosen.value_or("none") == "none") {
    checkup.conclusion =
        "None is chosen, and only writing a fix needs one. Choose with --agent, ROOK_AGENT or "
        "config.yaml.";
    return checkup;
  }
  const agent::AgentCheck check = agent::check_agent(*chosen, home, repo);
  checkup.symptoms.insert(checkup.symptoms.begin(), agent_symptom(check, Symptom::State::broken));
  checkup.conclusion =
      check.problem.empty()
          ? fmt::format("You chose {}. It was asked nothing, so its sign-in is untried.",
                        check.label)
          : fmt::format("You chose {}, so a run goes on without an agent.", check.label);
  return checkup;
}

}  // namespace

Checkup check_agents(const std::filesystem::path& repo) {
  try {
    return examine_agents(app::rook_home(), untrusted_folder(repo));
  } catch (const SourceError& error) {
    // Not as it is rendered, with the line itself: that may be a key in the wrong place.
    Checkup checkup;
    for (const Diagnostic& mistake : error.diagnostics()) {
      checkup.symptoms.push_back(
          {"config.yaml", Symptom::State::broken,
           fmt::format("line {}: {}", mistake.position.line, mistake.message), mistake.hint});
    }
    return checkup;
  } catch (const Error& error) {
    return {{{"settings", Symptom::State::broken, error.what(), error.hint()}}};
  }
}

}  // namespace rook::cli
