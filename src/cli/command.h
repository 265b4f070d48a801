#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

// The command line as data, from which the parser, the help, the completions and the man page are
// made.
namespace rook::cli {

struct Option {
  enum class Use : std::uint8_t { optional, required, repeated, hidden };

  std::string name;  // Without dashes if it is known by its position.
  std::string type;  // "DIR". Empty for a flag that takes no value.
  std::string help;
  std::function<void(const std::string&)> set;  // Throws Error.
  Use use = Use::optional;
  std::vector<std::string> choices;  // Values for Tab to offer.

  bool is_positional() const { return !name.starts_with('-'); }
  // "--repo DIR", "--ci" or "CX".
  std::string label() const { return is_positional() || type.empty() ? name : name + ' ' + type; }
};

struct Command {
  std::string name;     // One word, or two as in "report merge".
  std::string summary;  // Empty for one that only rook itself runs, which the help leaves out.
  std::string footer;
  std::vector<Option> options;
  // Returns the exit code, and throws Error for bad input.
  std::function<int()> run;

  void add(const std::vector<Option>& more) {
    options.insert(options.end(), more.begin(), more.end());
  }
};

// "fix CX [options]".
std::string synopsis(const Command& command);
// The one that the words start with, or null.
const Command* find_command(const std::vector<Command>& commands,
                            const std::vector<std::string>& words);

Option flag(std::string name, std::string help, bool& target);

template <typename Target>
Option text_option(std::string name, std::string type, std::string help, Target& target,
                   Option::Use use = Option::Use::optional) {
  const auto set = [&target](const std::string& text) { target = text; };
  return {std::move(name), std::move(type), std::move(help), set, use};
}

// Throws Error unless `text` is one of them.
void require_choice(const std::string& flag, const std::string& text,
                    const std::vector<std::string>& choices);

template <typename Target>
Option choice_option(const std::string& name, std::string type, std::string help,
                     const std::vector<std::string>& choices, Target& target,
                     Option::Use use = Option::Use::optional) {
  const auto set = [=, &target](const std::string& text) {
    require_choice(name, text, choices);
    target = text;
  };
  return {name, std::move(type), std::move(help), set, use, choices};
}

// Throws Error.
std::int64_t parse_integer(const std::string& flag, const std::string& text, std::int64_t low,
                           std::int64_t high);

template <typename Integer>
Option integer_option(const std::string& name, std::string help, std::optional<Integer>& target,
                      std::int64_t low, std::int64_t high) {
  const auto set = [=, &target](const std::string& text) {
    target = static_cast<Integer>(parse_integer(name, text, low, high));
  };
  return {name, "N", std::move(help), set};
}

}  // namespace rook::cli
