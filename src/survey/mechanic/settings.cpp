#include <algorithm>

#include "mechanic/project.h"
#include "reading/words.h"
#include "rook/support/text.h"

// Finds the environment variables of an app.
namespace rook::survey {
namespace {

constexpr std::size_t max_settings = 500;

class SettingList {
 public:
  void add_read(const std::string& name, std::optional<std::string> fallback) {
    if (Setting* setting = find_or_add(name)) {
      setting->is_read = true;
      if (!setting->fallback) setting->fallback = std::move(fallback);
    }
  }

  void add_example(const std::string& name, const std::string& value) {
    if (Setting* setting = find_or_add(name)) setting->example = value;
  }

  std::vector<Setting> take() && { return std::move(settings_); }

 private:
  Setting* find_or_add(const std::string& name) {
    const auto found = std::ranges::find(settings_, name, &Setting::name);
    if (found != settings_.end()) return &*found;
    return settings_.size() < max_settings ? &settings_.emplace_back(Setting{name}) : nullptr;
  }

  std::vector<Setting> settings_;
};

// What follows `or`, `||` or `??`, or is assigned where Go finds the variable empty.
std::optional<std::string> fallback_after(const Code& code, std::size_t offset) {
  static const Pattern alternative(R"(^\)?\s*(?:\bor\b|\|\||\?\?)\s*(.*))");
  static const Pattern if_empty(R"(^[;\s]*(?:if )?\w+ == "" \{\s*\w+ = (.*))");
  const auto rest = code.text({offset, code.text().size()});
  for (const auto* pattern : {&alternative, &if_empty}) {
    if (const auto match = pattern->find(rest)) return (*match)[1];
  }
  return std::nullopt;
}

void read_lookups(const Code& code, SettingList& list) {
  static const Pattern lookup(R"(\b(?:\w*(?:[eE]nv|ENV)\w*(?:\.\w+)?|config)[(\[])");
  static const Pattern member(R"(\b(?:process|Bun)\.env\.([A-Z][A-Z0-9_]*))");
  static const Pattern name(R"(^["']([A-Z][A-Z0-9_]*)["']$)");
  for (const auto& call : code.calls(lookup)) {
    if (call.arguments.empty() || call.head[0] == "config[") continue;
    const auto variable = name.extract(code.text(call.arguments.front()));
    if (variable.empty()) continue;
    const Span others{call.arguments.front().end, call.arguments.back().end};
    list.add_read(variable, call.arguments.size() > 1 ? std::string(code.text(others))
                                                      : fallback_after(code, call.whole.end));
  }
  for (const auto& match : member.find_all(code.text())) {
    list.add_read(match[1], fallback_after(code, match.end));
  }
}

// Libraries that read DATABASE_URL without being told its name.
void read_database_helpers(const Code& code, SettingList& list) {
  static const Pattern helper(R"(\b(?:dj_database_url\.config|env\.db(?:_url)?)\()");
  for (const auto& call : code.calls(helper)) {
    const auto fallback = code.named(call.arguments, "default");
    list.add_read("DATABASE_URL",
                  fallback ? std::optional(std::string(code.text(*fallback))) : std::nullopt);
  }
}

void read_pydantic_fields(const Code& code, SettingList& list) {
  static const Pattern heading(R"((?m)^class \w+\(.*BaseSettings)");
  static const Pattern field(R"((?m)^    (\w+): [^=\n]+(?:= (.*))?$)");
  static const Pattern prefix(R"(env_prefix ?= ?["'](\w+))");
  for (const auto& match : heading.find_all(code.shape())) {
    const auto body = code.text(code.block_from(match.begin));
    for (const auto& line : field.find_all(body)) {
      list.add_read(upper_ascii(prefix.extract(body) + line[1]),
                    line[2].empty() ? std::nullopt : std::optional(line[2]));
    }
  }
}

void read_placeholders(const SourceFile& file, SettingList& list) {
  static const Pattern spring(R"(\$\{([A-Z][A-Z0-9_]*)(:[^}]*)?\})");
  static const Pattern prisma(R"re(env\("(\w+)"\))re");
  for (const auto& match : spring.find_all(file.text)) {
    list.add_read(match[1],
                  match[2].empty() ? std::nullopt : std::optional('"' + match[2].substr(1) + '"'));
  }
  for (const auto& match : prisma.find_all(file.text)) {
    list.add_read(match[1], std::nullopt);
  }
}

void read_examples(const Project& project, SettingList& list) {
  static const Pattern is_example(R"((^|/)[^/]*\benv\b[^/]*$)");
  static const Pattern line(
      R"re((?m)^(?:export )?([A-Z][A-Z0-9_]*) ?= ?(?:"([^"\n]*)"|'([^'\n]*)'|([^\s#]*)))re");
  for (const auto& [name, text] : project.survey().manifests) {
    if (!is_example.occurs_in(name) || !is_within(project.app().entry_point, folder_of(name)))
      continue;
    for (const auto& match : line.find_all(text)) {
      list.add_example(match[1], match[2] + match[3] + match[4]);
    }
  }
}

}  // namespace

std::vector<Setting> find_settings(const Project& project) {
  SettingList list;
  for (const auto& code : project.code()) {
    read_lookups(code, list);
    read_database_helpers(code, list);
    read_pydantic_fields(code, list);
  }
  for (const auto& file : project.texts()) {
    if (language_name(file.name).empty()) read_placeholders(file, list);
  }
  read_examples(project, list);
  return std::move(list).take();
}

}  // namespace rook::survey
