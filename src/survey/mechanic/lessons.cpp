#include "mechanic/lessons.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "mechanic/environment.h"
#include "mechanic/port.h"
#include "mechanic/probes.h"
#include "mechanic/python_packages.h"
#include "reading/words.h"
#include "rook/support/text.h"

namespace rook::survey {
namespace {

using Cause = app::StartError::Cause;

struct Failure {
  const Project& project;
  std::string log;
  Cause cause;

  bool is_of_setup() const { return cause == Cause::set_up; }
};

Lesson add_package(Plan& plan, const std::string& package) {
  if (package.empty() || !add_once(plan.packages, package)) return {};
  return {"installing " + package};
}

// A module that the repo has itself must never be fetched from a registry.
std::optional<std::string> folder_with_module(const Project& project, const std::string& module) {
  for (const auto& file : project.survey().names) {
    if (!file.ends_with(".py")) continue;
    for (auto path = without_extension(file); !path.empty(); path = folder_of(path)) {
      if (base_name(path) == module) return folder_of(path);
    }
  }
  return std::nullopt;
}

Lesson missing_python_module(const Failure& failure, Plan& plan) {
  static const Pattern missing(R"(No module named '?([A-Za-z]\w*))");
  static const Pattern extra(
      R"(pip install ['"`]?(python-multipart|pydantic\[email\]|sqlalchemy\[asyncio\])|(email-validator) is not)");
  static const Pattern tool(
      R"(\b(gunicorn|uvicorn|hypercorn|daphne|waitress)[\w-]*: (command )?not found)");
  if (plan.app.language != Language::python) return {};
  for (const auto* pattern : {&extra, &tool}) {
    if (pattern->occurs_in(failure.log)) return add_package(plan, pattern->extract(failure.log));
  }
  const auto matches = missing.find_all(failure.log);
  if (matches.empty()) return {};
  const auto module = matches.back()[1];
  const auto folder = folder_with_module(failure.project, module);
  if (!folder) return add_package(plan, package_for_module(module));
  std::string path = std::filesystem::path("/" + *folder).lexically_relative("/" + plan.folder);
  if (!add_once(plan.python_path, path)) return {};
  return {fmt::format("looking for {} in {}", module, path)};
}

Lesson missing_node_package(const Failure& failure, Plan& plan) {
  static const Pattern missing(
      R"(Cannot find (?:module|package) '((?:@[\w-]+/)?[a-z][\w.-]*)[/'])");
  static const Pattern tool(R"(\b(nodemon|ts-node|tsx|cross-env): (command )?not found)");
  if (plan.app.language != Language::javascript) return {};
  const auto package = missing.extract(failure.log);
  const auto is_own = [&](const std::string& name) {
    return is_within(name, in_folder(plan.folder, package));
  };
  if (package.empty()) return add_package(plan, tool.extract(failure.log));
  return std::ranges::any_of(failure.project.survey().names, is_own) ? Lesson{}
                                                                     : add_package(plan, package);
}

Lesson missing_env_file(const Failure& failure, Plan& plan) {
  static const Pattern missing(
      R"((?i)\.env\b.*(not found|no such file)|(loading|ENOENT).*\.env\b)");
  if (!missing.occurs_in(failure.log) || std::ranges::count(plan.preparations, "touch .env") > 0)
    return {};
  plan.preparations.insert(plan.preparations.begin(), "touch .env");
  return {"giving it an empty .env"};
}

// Pydantic complains of a field, whose variable may have a prefix.
std::string with_prefix(const Project& project, const std::string& name) {
  if (project.find_setting(name) != nullptr) return name;
  for (const auto& setting : project.settings()) {
    if (!setting.fallback && setting.name.ends_with("_" + name)) return setting.name;
  }
  return name;
}

std::vector<std::string> variables_asked_for(const Failure& failure) {
  static const Pattern named(
      R"(KeyError: '([A-Z]\w+)'|(?m:^\s*(\w+)\n\s+[Ff]ield required)|placeholder '([A-Z]\w+)')");
  static const Pattern complaint(
      R"((?im)^.*(missing|required|not set|unset|not defined|undefined|must |not found|empty|set the).*$)");
  static const Pattern word(R"(\b[A-Z][A-Z0-9]+(_[A-Z0-9]+)*\b)");
  std::vector<std::string> names;
  for (const auto& match : named.find_all(failure.log)) {
    add_once(names, with_prefix(failure.project, upper_ascii(match.first_group())));
  }
  for (const auto& line : complaint.find_all(failure.log)) {
    for (const auto& match : word.find_all(line[0])) {
      // A name that the code only lists, to check it in a loop, is no known setting.
      const bool is_listed =
          !match[1].empty() && failure.project.mentions(Pattern(R"(\b)" + match[0] + R"(["':])"));
      if (is_listed || failure.project.find_setting(match[0]) != nullptr) add_once(names, match[0]);
    }
  }
  return names;
}

Lesson missing_variables(const Failure& failure, Plan& plan) {
  if (failure.is_of_setup()) return {};
  std::vector<std::string> supplied;
  for (const auto& name : variables_asked_for(failure)) {
    if (plan.sets(name) || is_one_of(name, {"PORT", "ROOK_DATA_DIR", "PATH", "HOME"})) continue;
    if (!supply_setting(failure.project, plan, name)) {
      const auto* setting = failure.project.find_setting(name);
      const auto kind = database_in(name + " " + (setting == nullptr ? "" : setting->example));
      return {.database = DatabaseServer{kind, "it asks for " + name}};
    }
    supplied.push_back(name);
  }
  return {supplied.empty() ? "" : "setting " + join(supplied, ", ")};
}

Lesson unreachable_database(const Failure& failure, Plan& /*plan*/) {
  static const Pattern unreachable(
      R"((?i)ECONNREFUSED|connection (to \S+ )?refused|connect call failed|(could not|can't|cannot|failed to) (connect|reach))"
      R"(|could not translate host|ServerSelection|ENOTFOUND|EAI_AGAIN|no such host|authentication failed)");
  if (failure.is_of_setup() || !unreachable.occurs_in(failure.log)) return {};
  const auto kind = database_in(failure.log);
  if (kind.empty()) return {};
  return {.database = DatabaseServer{kind, "its log says that it cannot reach one"}};
}

Lesson missing_tables(const Failure& failure, Plan& plan) {
  static const Pattern missing("no such table");
  static const Pattern script(
      R"((?i)(^|/)\w*(migrat|init_?db|create_?(db|tables)|setup_?db|schema)\w*\.(py|[cm]?js)$)");
  if (!missing.occurs_in(failure.log)) return {};
  for (const auto& name : failure.project.survey().names) {
    if (!is_within(name, plan.folder) || !script.occurs_in(name)) continue;
    const auto file = file_argument(plan, name);
    if (language_of(name) != plan.app.language || contains(join(plan.preparations, " "), file))
      continue;
    const bool is_python = plan.app.language == Language::python;
    if (is_python && folder_of(name) != plan.folder) add_once(plan.python_path, std::string("."));
    const auto command = (is_python ? "python3 " : "node ") + file;
    plan.preparations = {only_at_first_start(command)};
    return {"making its tables with " + name};
  }
  return {};
}

Lesson missing_data_file(const Failure& failure, Plan& plan) {
  static const Pattern in_data_folder(
      R"((?i)(ENOENT|no such file).*/data-\d+/|/data-\d+/.*no such file)");
  static const Pattern no_folder("unable to open database file|directory does not exist");
  if (no_folder.occurs_in(failure.log) &&
      add_once(plan.preparations, std::string("mkdir -p data instance"))) {
    std::ranges::rotate(plan.preparations, plan.preparations.end() - 1);
    return {"making a folder for its database"};
  }
  if (!in_data_folder.occurs_in(failure.log)) return {};
  const auto moved = std::erase_if(plan.variables, [](const auto& variable) {
    return contains(variable.second, "$ROOK_DATA_DIR");
  });
  if (moved == 0) return {};
  plan.runs_in_copy = true;
  return {"running it in a copy, with the data that it comes with"};
}

Lesson wrong_port(const Failure& failure, Plan& plan) {
  static const Pattern elsewhere("EADDRINUSE|(?i:address already in use)");
  static const Pattern port(R"((?i)(?::|\bport:? |\bon )(\d{4,5})\b)");
  if (failure.cause != Cause::not_listening && !elsewhere.occurs_in(failure.log)) return {};
  for (const auto& match : port.find_all(failure.log)) {
    const auto step = step_to_replace_port(failure.project, plan, match[1]);
    if (step.empty() || !add_once(plan.preparations, step)) continue;
    plan.runs_in_copy = true;
    return {fmt::format("replacing port {} in a copy of it", match[1])};
  }
  return {};
}

Lesson failing_ready_path(const Failure& failure, Plan& plan) {
  if (failure.cause != Cause::not_ready || plan.ready == idle_path) return {};
  plan.ready = idle_path;
  return {"asking another path whether it is ready"};
}

Lesson next_setup(const Failure& failure, Plan& plan) {
  const bool has_built = contains(failure.log, "error TS") || plan.installs.size() < 2;
  if (has_built && !plan.build.empty() && plan.launches.size() > 1) {
    plan.build.clear();
    plan.launches.erase(plan.launches.begin());
    return {"running it without its build step"};
  }
  if (plan.installs.size() > 1) {
    plan.installs.erase(plan.installs.begin());
    return {"installing it with " + plan.installs.front()};
  }
  // What a plain script lists is often only for its tests.
  if (!plan.app.framework.empty() || plan.installs.empty()) return {};
  plan.installs.clear();
  plan.packages.clear();
  return {"going on without its packages"};
}

Lesson next_start(const Failure& failure, Plan& plan) {
  static const Pattern blames_preparation(
      R"((?i)alembic|migrat|seed|init.?db|create_(db|tables)|prisma)");
  const bool can_drop = !plan.preparations.empty() && plan.app.framework != "Django";
  if (can_drop && blames_preparation.occurs_in(failure.log)) {
    plan.preparations.pop_back();
    return {"leaving out the step before its start"};
  }
  if (plan.launches.size() < 2) return {};
  plan.launches.erase(plan.launches.begin());
  return {"starting it with " + plan.launches.front().command};
}

}  // namespace

Lesson learn(const Project& project, const app::StartError& error, Plan& plan) {
  constexpr std::array causes{
      unreachable_database, missing_python_module, missing_node_package, missing_env_file,
      missing_variables,    missing_tables,        missing_data_file,    wrong_port,
      failing_ready_path};
  const Failure failure{project, error.hint(), error.cause()};
  for (const auto cause : causes) {
    // What `pip` misses while it builds a package is nothing that the app lacks.
    if (failure.is_of_setup() && cause == missing_python_module) continue;
    auto lesson = cause(failure, plan);
    if (lesson.database || !lesson.change.empty()) return lesson;
  }
  return failure.is_of_setup() ? next_setup(failure, plan) : next_start(failure, plan);
}

}  // namespace rook::survey
