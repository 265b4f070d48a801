#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rook/support/secrets.h"
#include "rook/value/value.h"

namespace rook::agent {

struct Question {
  std::string role;  // "scout", "mechanic", "mapper", "lawmaker", "rule-critic"...
  std::string prompt;
  Value schema;  // Of an object.
  // Files of the repo to show, the most useful first. Those that may be sent go, with line numbers,
  // as far as the size budget reaches. The agent may ask for others.
  std::vector<std::filesystem::path> files;
  // What is wrong with an answer that fits the schema. It is sent back for repair.
  std::function<std::vector<std::string>(const Value&)> check;
};

// A language model that answers typed questions. What it says is only ever a proposal.
class Agent {
 public:
  virtual ~Agent() = default;

  // An answer that fits the schema, and passes `check` unless the repairs ran out. Empty if there
  // is none; the user has then been told why. Throws only Interrupted.
  virtual std::optional<Value> ask(const Question& question) = 0;
  // "7 questions, 41,200 tokens, 0.12 USD"; empty if nothing was asked.
  virtual std::string describe_cost() const = 0;
};

struct Surroundings {
  std::filesystem::path repo;
  std::filesystem::path home;        // For config.yaml.
  std::filesystem::path transcript;  // A folder for what was sent and received.
  const Secrets& secrets;
  std::function<void(const std::string&)> notice;
};

// The user's choice: the flag, else ROOK_AGENT, else config.yaml. It may be "none", and is empty if
// they made none. Throws Error for an unknown name or a bad config.
std::optional<std::string> chosen_name(const std::optional<std::string>& flag,
                                       const std::filesystem::path& home);

struct Offer {
  std::string name;
  std::string description;  // What it is, and where it sends things.
};

// The agents that this machine has, Bob first. Nothing leaves the machine, and no program inside
// `repo` counts.
std::vector<Offer> find_agents(const std::filesystem::path& home,
                               const std::filesystem::path& repo = ".");

// Null for "none", and, after a notice, for an agent that is missing or not set up.
std::unique_ptr<Agent> open_agent(const std::string& name, Surroundings surroundings);

// A prompt file with each `${name}` replaced, in one pass.
std::string fill_prompt(std::string_view prompt,
                        const std::vector<std::pair<std::string, std::string>>& values);

}  // namespace rook::agent
