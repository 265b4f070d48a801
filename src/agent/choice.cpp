#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backends/program.h"
#include "model_agent.h"
#include "rook/agent/agent_check.h"
#include "rook/support/environment.h"
#include "rook/support/text.h"

namespace rook::agent {
namespace {

namespace fs = std::filesystem;

struct Kind {
  std::string_view name;
  std::string_view title;
  std::unique_ptr<Backend> (*open)(const Setup&);
};

// In the order in which they are offered.
constexpr std::array<Kind, 7> kinds{{
    {"bob", "IBM Bob", open_bob},
    {"claude", "Claude Code", open_claude},
    {"codex", "Codex", open_codex},
    {"gemini", "Gemini", open_gemini},
    {"openai", "An OpenAI-compatible API", open_openai},
    {"anthropic", "The Anthropic API", open_anthropic},
    {"command", "A program of yours", open_command},
}};

struct Name {
  const Kind& kind;
  std::string argument;
};

// A command's arguments may hold a key.
std::string label_of(const std::string& name) {
  return printable(name.substr(0, name.find(' ')));
}

Name parse_name(const std::string& name, const std::string& source) {
  const std::size_t colon = std::min(name.find(':'), name.size());
  const std::string before = name.substr(0, colon);
  const std::string argument = name.substr(std::min(colon + 1, name.size()));
  const auto* kind = std::ranges::find(kinds, before, &Kind::name);
  if (kind == kinds.end()) {
    throw Error(fmt::format("unknown agent '{}' in {}", label_of(name), source),
                "The agents are bob, claude, codex, gemini, openai, anthropic, command:PROGRAM "
                "and none.");
  }
  if (before == "command" && argument.find_first_not_of(' ') == std::string::npos) {
    throw Error(fmt::format("the agent 'command' in {} names no program", source),
                "Write it like command:./my-agent.");
  }
  if (before == "bob" && !argument.empty()) {
    throw Error(fmt::format("the agent 'bob' in {} takes no model", source), "Write just 'bob'.");
  }
  return {*kind, argument};
}

// `folder` is what a relative path in the name starts from.
std::string checked_name(const std::string& name, const std::string& source,
                         const fs::path& folder) {
  if (name == "none") return name;
  const Name parsed = parse_name(name, source);
  if (parsed.kind.name != "command") return name;
  return "command:" + anchor_command(parsed.argument, folder);
}

std::unique_ptr<Backend> open_backend(const Name& name, Config config, const fs::path& repo) {
  return name.kind.open({.argument = name.argument,
                         .settings = config.sections[std::string(name.kind.name)],
                         .limits = config.limits,
                         .repo = repo});
}

}  // namespace

std::optional<std::string> chosen_name(const std::optional<std::string>& flag,
                                       const fs::path& home) {
  const std::string given = flag.value_or(variable_or("ROOK_AGENT"));
  if (given == "none") return given;
  const Config config = read_config(home);
  if (flag || !given.empty()) return checked_name(given, flag ? "--agent" : "ROOK_AGENT", ".");
  if (config.agent.empty()) return std::nullopt;
  // The config outlasts any one repo, so its paths never start from the current folder.
  return checked_name(config.agent, (home / "config.yaml").string(), home);
}

std::vector<Offer> find_agents(const fs::path& home, const fs::path& repo) {
  const Config config = read_config(home);
  std::vector<Offer> offers;
  for (const Kind& kind : kinds) {
    try {
      const std::string destination = open_backend({kind, {}}, config, repo)->destination();
      offers.push_back({std::string(kind.name),
                        fmt::format("{}; sends parts of the repo to {}", kind.title, destination)});
    } catch (const Error&) {
      continue;  // It is not on this machine, or not set up.
    }
  }
  return offers;
}

std::vector<std::string> known_agents() {
  std::vector<std::string> names;
  for (const Kind& kind : kinds) {
    if (kind.name != "command") names.emplace_back(kind.name);
  }
  return names;
}

AgentCheck check_agent(const std::string& name, const fs::path& home, const fs::path& repo) {
  const Name parsed = parse_name(name, "the choice of agent");
  const Config config = read_config(home);
  try {
    return {label_of(name), open_backend(parsed, config, repo)->destination()};
  } catch (const Error& error) {
    return {.label = label_of(name), .problem = error.what(), .hint = error.hint()};
  }
}

std::unique_ptr<Agent> open_agent(const std::string& name, Surroundings surroundings) {
  return open_agent(name, std::move(surroundings), {});
}

std::unique_ptr<Agent> open_agent(const std::string& name, Surroundings surroundings,
                                  FileView view) {
  if (name == "none") return nullptr;
  const Name parsed = parse_name(name, "the choice of agent");
  const Config config = read_config(surroundings.home);
  const std::string label = label_of(name);
  std::unique_ptr<Backend> backend;
  try {
    backend = open_backend(parsed, config, surroundings.repo);
  } catch (const Error& error) {
    surroundings.notice(fmt::format(
        "The agent {} cannot be used: {} rook goes on without an agent.", label, with_hint(error)));
    return nullptr;
  }
  return make_agent(label, std::move(backend), config.limits, std::move(surroundings),
                    std::move(view));
}

}  // namespace rook::agent
