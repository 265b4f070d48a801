#include "config.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <optional>
#include <vector>

#include "rook/model/document.h"
#include "rook/support/files.h"
#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::agent {
namespace {

using Keys = std::vector<std::string>;

constexpr std::size_t max_config_bytes = 1 << 20;
constexpr int config_version = 1;

const std::map<std::string, Keys> keys_of_sections{
    {"limits", {"timeout_s", "prompt_bytes", "answer_tokens", "repairs"}},
    {"bob", {"accept_license", "team_id", "max_cost"}},
    {"claude", {"model"}},
    {"codex", {"model"}},
    {"gemini", {"model"}},
    {"openai", {"model", "base_url", "api_key_env"}},
    {"anthropic", {"model", "base_url", "api_key_env"}},
};

// A map in the file, whose mistakes are reported at their keys.
class Section {
 public:
  Section(const SourceFile& file, Value map, std::size_t offset, const Keys& keys)
      : file_(file), map_(std::move(map)), offset_(offset) {
    if (map_.is_null()) return;
    // The other keys may be fine for the rook that the file was written for.
    if (std::ranges::count(keys, "version") > 0) check_version();
    if (!map_.is_map()) {
      const std::string hint = fmt::format("such as '{}: ...'", keys.front());
      throw SourceError(file_, {{file_.position_at(offset_), "expected keys with values", hint}});
    }
    for (const auto& [key, value] : map_.as_map()) {
      if (key == "api_key") refuse_key_in_file();
      if (std::ranges::count(keys, key) > 0) continue;
      refuse(key, fmt::format("unknown key '{}'", printable(key)), suggest(key, keys));
    }
  }

  Section section(const std::string& key) const {
    return {file_, field(map_, key), locate(key), keys_of_sections.at(key)};
  }

  std::string text(const std::string& key) const {
    const Value value = field(map_, key);
    if (value.is_null()) return {};
    if (!value.is_text() && !value.is_number()) refuse_kind(key, "text");
    return to_plain_text(value);
  }

  bool flag(const std::string& key) const {
    const Value value = field(map_, key);
    if (!value.is_null() && !value.is_bool()) refuse_kind(key, "true or false");
    return value == Value(true);
  }

  std::string amount(const std::string& key) const {
    if (!field(map_, key).is_null() && number_in(map_, key) <= 0) {
      refuse_kind(key, "a number above 0");
    }
    return text(key);
  }

  std::size_t count(const std::string& key, std::size_t low, std::size_t high,
                    std::size_t fallback) const {
    const Value value = field(map_, key);
    if (value.is_null()) return fallback;
    const std::size_t count = count_in(map_, key);
    if (value != Value(count) || count < low || count > high) {
      refuse_kind(key, fmt::format("a whole number from {} to {}", low, high));
    }
    return count;
  }

 private:
  void check_version() const {
    if (count("version", 1, INT_MAX, config_version) == config_version) return;
    refuse("version",
           fmt::format("this file has version {}, and this rook reads version {}", text("version"),
                       config_version),
           "it was written for a newer rook; upgrade to read it");
  }

  // A document keeps no positions, but this file is flat enough to search for the key.
  std::size_t locate(const std::string& key) const {
    const std::string_view text = file_.text;
    for (auto at = text.find(key + ":", offset_); at != std::string::npos;
         at = text.find(key + ":", at + 1)) {
      const auto last = text.substr(0, at).find_last_not_of(' ');
      if (last == std::string::npos ||
          std::string_view("\n{,").find(text[last]) != std::string::npos)
        return at;
    }
    return offset_;
  }

  [[noreturn]] void refuse(const std::string& key, const std::string& message,
                           const std::string& hint) const {
    throw SourceError(file_, {{file_.position_at(locate(key)), message, hint}});
  }

  [[noreturn]] void refuse_kind(const std::string& key, const std::string& kind) const {
    refuse(key, fmt::format("'{}' must be {}", key, kind), {});
  }

  // Unlike other mistakes, this one does not print its line.
  [[noreturn]] void refuse_key_in_file() const {
    throw Error(fmt::format("{}:{}: keys do not belong in this file", file_.name,
                            file_.position_at(locate("api_key")).line),
                "Put it in OPENAI_API_KEY or ANTHROPIC_API_KEY, or in the variable that "
                "'api_key_env' names.");
  }

  const SourceFile& file_;
  Value map_;
  std::size_t offset_;
};

Limits read_limits(const Section& section) {
  const Limits usual;
  const auto usual_seconds = static_cast<std::size_t>(usual.timeout.count());
  return {.timeout = std::chrono::seconds(section.count("timeout_s", 1, 86'400, usual_seconds)),
          .prompt_bytes = section.count("prompt_bytes", 4'000, 4'000'000, usual.prompt_bytes),
          .answer_tokens = section.count("answer_tokens", 16, 1'000'000, usual.answer_tokens),
          .repairs = section.count("repairs", 0, 10, usual.repairs)};
}

Settings read_settings(const Section& section) {
  return {.model = section.text("model"),
          .base_url = section.text("base_url"),
          .api_key_env = section.text("api_key_env"),
          .team_id = section.text("team_id"),
          .max_cost = section.amount("max_cost"),
          .accept_license = section.flag("accept_license")};
}

std::optional<SourceFile> read_config_file(const std::filesystem::path& home) {
  if (home.empty()) return std::nullopt;
  for (const char* name : {"config.yaml", "config.yml"}) {
    std::error_code ignored;
    if (std::filesystem::exists(home / name, ignored))
      return read_source(home / name, max_config_bytes);
  }
  return std::nullopt;
}

// The line is not shown, since it may hold a key that was pasted there.
void refuse_doubts(const SourceFile& file, const model::Document& document) {
  if (document.doubts.empty()) return;
  const auto& [position, message, hint] = document.doubts.front();
  throw Error(fmt::format("{}:{}: {}; {}", file.name, position.line, printable(message), hint));
}

}  // namespace

Config read_config(const std::filesystem::path& home) {
  const std::optional<SourceFile> file = read_config_file(home);
  if (!file) return {};
  const model::Document document = model::read_document(*file);
  refuse_doubts(*file, document);

  Keys keys{"agent", "version"};
  for (const auto& section : keys_of_sections)
    keys.push_back(section.first);
  const Section top(*file, document.root, 0, keys);

  Config config{.agent = top.text("agent"), .limits = read_limits(top.section("limits"))};
  for (const auto& [name, known] : keys_of_sections) {
    if (name != "limits") config.sections[name] = read_settings(top.section(name));
  }
  return config;
}

}  // namespace rook::agent
