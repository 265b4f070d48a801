#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "config.h"
#include "cost.h"
#include "rook/support/environment.h"
#include "rook/value/value.h"

namespace rook::agent {

// Everything in it may leave the machine.
struct Prompt {
  std::string role;
  std::string text;
  Value schema;
};

enum class Trouble : std::uint8_t {
  none,
  busy,       // The same prompt may work after a while.
  reworded,   // The back end has changed the form of its requests, and may be asked again at once.
  too_long,   // The prompt does not fit the model's context.
  cut_off,    // The answer ran out of tokens.
  timed_out,  // No reply came within the limit.
  failed,     // This question gets no answer, but another might.
  unusable,   // No question will until the user mends something.
};

struct Reply {
  Trouble trouble = Trouble::none;
  std::string reason;  // Of the trouble. Completes "the agent ...".
  std::string text;    // What the model said.
  std::optional<std::chrono::milliseconds> retry_after;
  Cost cost;
  std::string received;  // Unchanged, for the transcript.
};

// To be called just before anything leaves rook, with where it goes and its exact bytes.
using Announce = std::function<void(const std::string& destination, const std::string& bytes)>;

// One way to a model. It makes one attempt; repairs and retries are not its business.
class Backend {
 public:
  virtual ~Backend() = default;

  // Throws Interrupted, or Error if it is unusable.
  virtual Reply send(const Prompt& prompt, const Announce& announce) = 0;
  // A key that it sends, and that a reply might echo.
  virtual std::string api_key() const { return {}; }
  // Where prompts go, in words for the user.
  virtual std::string destination() const = 0;
};

struct Setup {
  std::string argument;  // After the colon in the agent's name: a model, or a command line.
  Settings settings;
  Limits limits;
  std::filesystem::path repo;  // No program is taken from it.

  // The first that is set: the argument, the variable, the setting, the fallback.
  std::string model(const std::string& variable = {}, const std::string& fallback = {}) const {
    if (!argument.empty()) return argument;
    return variable_or(variable, settings.model.empty() ? fallback : settings.model);
  }
};

// Each throws Error if its back end is missing or not set up. None sends anything.
std::unique_ptr<Backend> open_bob(const Setup& setup);
std::unique_ptr<Backend> open_claude(const Setup& setup);
std::unique_ptr<Backend> open_codex(const Setup& setup);
std::unique_ptr<Backend> open_gemini(const Setup& setup);
std::unique_ptr<Backend> open_openai(const Setup& setup);
std::unique_ptr<Backend> open_anthropic(const Setup& setup);
std::unique_ptr<Backend> open_command(const Setup& setup);

}  // namespace rook::agent
