#include "mechanic/port.h"

#include <fmt/format.h>

#include "mechanic/storage.h"
#include "reading/words.h"
#include "rook/support/encoding.h"
#include "rook/support/process.h"

namespace rook::survey {
namespace {

bool reads_port(const Project& project) {
  static const Pattern implied(
      R"(\{[^{}]*\bPORT\b[^{}]*\} ?= ?process\.env|["']PORT["',]|\benv\.PORT\b|\.Run\(\))");
  const auto* port = project.find_setting("PORT");
  return (port != nullptr && port->is_read) || project.mentions(implied);
}

Variables port_variables(const Project& project) {
  static const Pattern other_service("MAIL|SMTP|GRPC|METRICS|CACHE|QUEUE|AMQP|PROXY|DEBUG");
  static const Pattern address(R"((^|_)(ADDR|ADDRESS|LISTEN|BIND)$)");
  static const Pattern has_port(R"(:\d+)");
  for (const auto& [name, is_read, fallback, example] : project.settings()) {
    if (!is_read || names_database(name) || other_service.occurs_in(name)) continue;
    const bool takes_address = has_port.occurs_in(fallback.value_or("") + example);
    if (name.ends_with("_PORT")) return {{name, takes_address ? ":$PORT" : "$PORT"}};
    if (address.occurs_in(name) && (takes_address || !fallback)) return {{name, "127.0.0.1:$PORT"}};
  }
  return {};
}

std::string port_option(const Project& project) {
  static const std::vector<std::pair<Pattern, const char*>> options{
      {Pattern(R"(["'](--port)\b)"), "{} $PORT"},
      {Pattern(R"re(flag\.\w+\((?:&[\w.]+, )?"((?:http-)?port)")re"), "-{} $PORT"},
      {Pattern(R"re(flag\.String\w*\((?:&[\w.]+, )?"((?:http-?)?(?:addr|address|listen)|http)")re"),
       "-{} 127.0.0.1:$PORT"},
      {Pattern(R"((?i)port.*(sys\.argv\[1\]|process\.argv\[2\]|os\.Args\[1\]))"), "$PORT"}};
  for (const auto& file : project.texts()) {
    for (const auto& [pattern, form] : options) {
      const auto name = pattern.extract(file.text);
      if (!name.empty()) return fmt::format(fmt::runtime(form), name);
    }
  }
  return "";
}

// The first group is what stands before the port, and the second the port itself.
struct FixedPort {
  Language language;
  Pattern pattern;
  const char* replacement;
};

const std::vector<FixedPort>& fixed_ports() {
  constexpr const char* in_python = R"(int(__import__("os").environ["PORT"]))";
  constexpr const char* in_node = "Number(process.env.PORT)";
  static const std::vector<FixedPort> known{
      {Language::python, Pattern(R"((\b(?:port|PORT)(?:: int)? ?= ?)(\d{2,5})\b)"), in_python},
      {Language::python, Pattern(R"((["'], ?|\.listen\()(\d{4,5})\))"), in_python},
      {Language::python, Pattern(R"((?m)^ +(\w+\.run\()())"),
       R"(port=__import__("os").environ["PORT"], )"},
      {Language::javascript, Pattern(R"((\.listen\((?:\{ ?port: ?)?)(\d{2,5})\b)"), in_node},
      {Language::javascript, Pattern(R"((\b(?:port|PORT)(?:: number)? ?[=:] ?)(\d{4,5})\b)"),
       in_node},
      {Language::go, Pattern(R"re(()("(?:localhost|127\.0\.0\.1|0\.0\.0\.0)?:\d{2,5}"))re"),
       R"("127.0.0.1:"+rookos.Getenv("PORT"))"},
      {Language::go, Pattern(R"re((\b\w*(?:port|Port|PORT) :?= )("\d{4,5}"))re"),
       R"(rookos.Getenv("PORT"))"}};
  return known;
}

std::string sed_script(const FixedPort& fixed, const Match& match, const Code& code) {
  static const Pattern special(R"([.])");
  const auto script = fmt::format("s/{}/{}{}/", special.replace_all(match[1] + match[2], R"(\\.)"),
                                  match[1], fixed.replacement);
  // Neither script may change what it has changed before, since `setup` can run again.
  if (fixed.language != Language::go) return match[2].empty() ? "/PORT/!" + script : script;
  // Go has no getenv without an import, and its constants cannot hold the result.
  const auto line = code.text({code.line_start(match.begin), match.begin});
  return fmt::format(R"(s/^package [a-z0-9_]*$/&; import rookos "os"/; {}{})", script,
                     line.starts_with("const ") ? "; /rookos.Getenv/s/^const/var/" : "");
}

std::optional<Launch> launch_with_edit(const Project& project, const Plan& plan,
                                       const std::string& command) {
  static const Pattern database_port(R"(\b(5432|3306|27017|6379)\b)");
  for (const auto& code : project.code()) {
    if (!is_within(code.name(), plan.folder)) continue;
    for (const auto& fixed : fixed_ports()) {
      if (fixed.language != code.language()) continue;
      for (const auto& match : fixed.pattern.find_all(code.text())) {
        if (database_port.occurs_in(match[2])) continue;
        if (match[2].empty() && plan.app.framework != "Flask") continue;
        return Launch{
            .command = command,
            .edit = fmt::format("sed -i {} {}", shell_quote(sed_script(fixed, match, code)),
                                file_argument(plan, code.name())),
            .remark = fmt::format("{} does not read $PORT, so `setup` edits rook's copy of it.",
                                  code.name())};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Launch> launches_on_port(const Project& project, const Plan& plan,
                                     const std::string& command,
                                     const std::string& before_options) {
  std::vector<Launch> launches;
  if (contains(command, "PORT")) return {{command}};
  if (reads_port(project)) launches.push_back({command});
  if (const auto variables = port_variables(project); !variables.empty()) {
    launches.push_back({command, variables});
  }
  if (const auto option = port_option(project); !option.empty()) {
    launches.push_back({join({command, before_options, option}, " ")});
  }
  if (launches.empty()) {
    launches.push_back(launch_with_edit(project, plan, command).value_or(Launch{command}));
  }
  return launches;
}

std::string on_own_port(std::string command) {
  static const std::vector<std::pair<Pattern, std::string>> rewrites{
      {Pattern(R"(\bPORT=\d+ +)"), ""},
      {Pattern(R"(((?:--?port|-p|server\.port)[ =])\d{2,5}\b)"), R"(\1$PORT)"},
      {Pattern(R"((0\.0\.0\.0|127\.0\.0\.1|localhost|\[::\]):\d{2,5}\b)"), "127.0.0.1:$PORT"},
      {Pattern(R"(( |=):\d{2,5}\b)"), R"(\1127.0.0.1:$PORT)"},
      {Pattern(R"(0\.0\.0\.0)"), "127.0.0.1"},
      // Workers would not share what an app keeps in memory.
      {Pattern(R"( --reload\b| (--workers|-w)[ =]\d+)"), ""}};
  for (const auto& [pattern, rewrite] : rewrites) {
    command = pattern.replace_all(std::move(command), rewrite);
  }
  static const Pattern takes_port(R"(\b(uvicorn|flask run|fastapi run|json-server)\b[^;&|]*$)");
  static const Pattern takes_address(R"(\b(gunicorn|hypercorn)\b[^;&|]*$)");
  if (contains(command, "PORT")) return command;
  if (takes_address.occurs_in(command)) return command + " -b 127.0.0.1:$PORT";
  return takes_port.occurs_in(command) ? command + " --port $PORT" : command;
}

std::string step_to_replace_port(const Project& project, const Plan& plan,
                                 const std::string& port) {
  constexpr std::size_t max_files_examined = 200;
  constexpr std::size_t max_file_bytes = 256 << 10;
  static const Pattern read_at_start(R"(\.(json|ya?ml|toml|ini|conf|cfg|py|[cm]?js)$)");
  const Pattern setting(R"((?i)(port|listen|addr|bind).*\b)" + port + R"(\b)");
  std::size_t examined = 0;
  for (const auto& name : project.survey().names) {
    if (!is_within(name, plan.folder) || !read_at_start.occurs_in(name)) continue;
    if (is_peripheral(name) || kind_of(name) == FileKind::test || kind_of(name) == FileKind::note)
      continue;
    if (++examined > max_files_examined) break;
    try {
      if (!setting.occurs_in(read_as_text(project.survey().repo / name, max_file_bytes))) continue;
    } catch (const Error&) {
      continue;  // Too large to be a setting's file.
    }
    return fmt::format(R"(sed -i "/port\|listen\|addr\|bind/Is/\b{}\b/$PORT/" {})", port,
                       file_argument(plan, name));
  }
  return "";
}

}  // namespace rook::survey
