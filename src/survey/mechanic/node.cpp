#include <algorithm>

#include "apps/package_json.h"
#include "mechanic/planning.h"
#include "mechanic/port.h"
#include "reading/words.h"

namespace rook::survey {
namespace {

void plan_install(const Project& project, const PackageJson& package, Plan& plan) {
  static const Pattern framework_import(R"((?:from |require\()['"](express|fastify|koa|hono)['"])");
  if (!package.has_dependencies()) {
    for (const auto& code : project.code()) {
      const auto name = framework_import.extract(code.text());
      if (!name.empty()) add_once(plan.packages, name);
    }
    return;
  }
  // A workspace's lock file is above the app's folder.
  const auto is_locked_by = [&](std::string_view lock_file) {
    return find_project(project.survey(), plan.app.entry_point, {lock_file}).has_value();
  };
  if (project.has("package-lock.json")) plan.installs.emplace_back("npm ci --no-audit");
  if (is_locked_by("pnpm-lock.yaml"))
    plan.installs.emplace_back("npx -y pnpm install --frozen-lockfile");
  if (is_locked_by("yarn.lock"))
    plan.installs.emplace_back("npx -y yarn install --frozen-lockfile");
  plan.installs.emplace_back("npm install --no-audit");
  plan.installs.emplace_back("npm install --no-audit --legacy-peer-deps");
}

void add_node_launches(const Project& project, Plan& plan, const std::string& command) {
  const auto* before_options = command.starts_with("npm ") ? "--" : "";
  for (const auto& launch : launches_on_port(project, plan, command, before_options)) {
    add_once(plan.launches, launch);
  }
}

// A watcher would restart the app whenever it writes a file, and would outlive its crash.
std::string without_watcher(std::string script) {
  static const std::vector<std::pair<Pattern, std::string>> rewrites{
      {Pattern(R"(^nodemon( [\w./-]+\.[cm]?js)$)"), R"(node\1)"},
      {Pattern(R"(^(nodemon|ts-node-dev) .*?([\w./-]+\.ts)$)"), R"(ts-node \2)"},
      {Pattern(R"(^tsx watch\b)"), "tsx"},
      {Pattern(R"( --watch( |$))"), R"(\1)"}};
  for (const auto& [pattern, rewrite] : rewrites) {
    script = pattern.replace_all(std::move(script), rewrite);
  }
  return script;
}

// A plain `node server.js` is run as it is, which spares each start npm's own.
std::string command_for(const PackageJson& package, const std::string& name) {
  static const Pattern plain(R"(^node [\w ./=:$-]+$)");
  static const Pattern tool(R"(^(tsx|ts-node|json-server|fastify) [^;&|]*$)");
  const auto script = package.script(name);
  if (script.empty()) return "";
  auto tidied = on_own_port(without_watcher(script));
  const bool has_hook = !package.script("pre" + name).empty();
  if (plain.occurs_in(tidied) && !has_hook) return tidied;

  if (tidied != script && tool.occurs_in(tidied)) return "npx " + tidied;
  if (tidied != script) return "npx -c " + quote(tidied);
  return name == "start" ? "npm start" : "npm run " + name;
}

void plan_launches(const Project& project, const PackageJson& package, Plan& plan) {
  for (const char* name : {"start:prod", "start"}) {
    const auto command = command_for(package, name);
    if (!command.empty()) add_node_launches(project, plan, command);
  }
  for (const auto& app : find_apps(project.survey())) {
    if (app.folder != plan.folder || language_of(app.entry_point) != Language::javascript) continue;
    const bool is_typescript = language_name(app.entry_point) == "TypeScript";
    add_node_launches(
        project, plan,
        (is_typescript ? "npx -y tsx " : "node ") + file_argument(plan, app.entry_point));
  }
  if (plan.app.framework == "json-server") {
    if (project.has("db.json")) {
      plan.launches.push_back({"npx json-server db.json --host 127.0.0.1 --port $PORT"});
    }
    plan.runs_in_copy = true;
  }
  const auto development = command_for(package, "dev");
  if (!development.empty()) add_node_launches(project, plan, development);
}

void plan_build(const Project& project, const PackageJson& package, Plan& plan) {
  static const Pattern runs_output(R"(\b(dist|build|lib|out)/)");
  std::vector<std::string> steps;
  if (project.has("prisma/schema.prisma")) steps.emplace_back("npx prisma generate");
  const bool is_needed =
      runs_output.occurs_in(package.script("start") + package.script("start:prod"));
  if (is_needed && !package.script("build").empty()) {
    steps.emplace_back("npm run build");
  } else if (is_needed && project.has("tsconfig.json")) {
    steps.emplace_back("npx tsc");
  }
  plan.build = join(steps, " && ");
}

std::string first_script(const PackageJson& package, std::initializer_list<const char*> names) {
  for (const std::string name : names) {
    if (!package.script(name).empty()) return "npm run " + name;
  }
  return "";
}

void add_node_migrations(const Project& project, const PackageJson& package, Plan& plan) {
  auto migration =
      first_script(package, {"migrate", "db:migrate", "migrate:latest", "migration:run"});
  if (project.has("prisma/schema.prisma")) {
    migration = project.has("prisma/migrations/migration_lock.toml") ? "npx prisma migrate deploy"
                                                                     : "npx prisma db push";
  } else if (migration.empty() && project.has("knexfile.js")) {
    migration = "npx knex migrate:latest";
  }
  if (!migration.empty()) plan.preparations.push_back(migration);
  const auto once = join({first_script(package, {"db:init", "init-db", "db:setup"}),
                          first_script(package, {"seed", "db:seed"})},
                         " && ");
  if (!once.empty()) plan.preparations.push_back(only_at_first_start(once));
}

std::string node_image(const Project& project, const PackageJson& package) {
  static const Pattern pinned(R"(^[v^~]?(\d\d)\b)");
  static const Pattern newer(R"(^>= ?(2[3-9]|[3-9]\d)\b)");
  for (const auto& version :
       {pinned.extract(project.text(".nvmrc") + project.text(".node-version")),
        pinned.extract(package.engine("node")), newer.extract(package.engine("node"))}) {
    if (!version.empty()) return "node:" + version;
  }
  return "node:22";
}

}  // namespace

void plan_node(const Project& project, Plan& plan) {
  const PackageJson package(project.survey(), plan.folder);
  plan.image = node_image(project, package);
  plan_install(project, package, plan);
  plan_build(project, package, plan);
  plan_launches(project, package, plan);
  add_node_migrations(project, package, plan);
  const auto test = package.script("test");
  if (!test.empty() && !contains(test, "no test specified")) {
    plan.test = "npm test";
  } else if (std::ranges::any_of(project.tests(), [](const SourceFile* file) {
               return contains(file->text, "node:test");
             })) {
    plan.test = "node --test";
  }
}

}  // namespace rook::survey
