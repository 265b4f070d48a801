#include "command.h"

#include <fmt/format.h>

#include <algorithm>

#include "rook/support/error.h"
#include "rook/support/text.h"
#include "rook/value/number.h"

namespace rook::cli {

std::string synopsis(const Command& command) {
  std::string text = command.name;
  bool has_options = false;
  for (const Option& option : command.options) {
    if (!option.is_positional() && option.use != Option::Use::required) {
      has_options = true;
    } else if (option.use == Option::Use::required) {
      text += ' ' + option.label();
    } else {
      text += fmt::format(" [{}{}]", option.name, option.use == Option::Use::repeated ? "..." : "");
    }
  }
  return has_options ? text + " [options]" : text;
}

const Command* find_command(const std::vector<Command>& commands,
                            const std::vector<std::string>& words) {
  const auto is_named = [&](const Command& command) {
    const bool has_two_words = command.name.find(' ') != std::string::npos;
    if (has_two_words) return words.size() > 1 && command.name == words[0] + ' ' + words[1];
    return !words.empty() && command.name == words[0];
  };
  const auto found = std::ranges::find_if(commands, is_named);
  return found != commands.end() ? &*found : nullptr;
}

Option flag(std::string name, std::string help, bool& target) {
  const auto set = [&target](const std::string& /*no value*/) { target = true; };
  return {std::move(name), "", std::move(help), set};
}

void require_choice(const std::string& flag, const std::string& text,
                    const std::vector<std::string>& choices) {
  if (std::ranges::count(choices, text) > 0) return;
  throw Error(fmt::format("{} does not take '{}'", flag, text), suggest(text, choices));
}

std::int64_t parse_integer(const std::string& flag, const std::string& text, std::int64_t low,
                           std::int64_t high) {
  const auto number = Number::parse(text);
  const auto integer = number ? number->to_int() : std::nullopt;
  if (!integer || *integer < low || *integer > high) {
    throw Error(
        fmt::format("{} takes a whole number from {} to {}, not '{}'", flag, low, high, text));
  }
  return *integer;
}

}  // namespace rook::cli
