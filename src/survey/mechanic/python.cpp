#include <fmt/format.h>

#include <algorithm>

#include "mechanic/planning.h"
#include "mechanic/port.h"
#include "mechanic/python_packages.h"
#include "reading/words.h"

namespace rook::survey {
namespace {

// The folder that the file's own imports start from.
std::string import_root(const Survey& survey, const std::string& file, const std::string& top) {
  static const Pattern import(R"((?m)^[ \t]*(?:from|import) (\.|\w+))");
  const auto imports = import.find_all(text_of(survey, file));
  const auto is_imported = [&](const std::string& name) {
    return std::ranges::any_of(imports, [&](const Match& match) { return match[1] == name; });
  };
  const auto own = folder_of(file);
  auto root = own;
  for (auto folder = own; folder != top && !folder.empty(); folder = folder_of(folder)) {
    const bool is_package =
        survey.has_file(in_folder(folder, "__init__.py")) || (folder == own && is_imported("."));
    if (is_imported(base_name(folder)) || (is_package && root == folder)) root = folder_of(folder);
  }
  return root;
}

std::string module_name(const std::string& file, const std::string& root) {
  auto names = split(without_extension(relative_to(file, root)), '/');
  if (names.size() > 1 && is_one_of(names.back(), {"__init__", "__main__"})) names.pop_back();
  return join(names, ".");
}

// A server that only imports the app would skip what the script does before it serves.
bool prepares_when_run(const std::string& text) {
  static const Pattern main_block(R"((?s)\nif __name__.*)");
  static const Pattern prepares(R"(\b(create_all|\w*(init|seed|setup|migrate|create_)\w*)\()");
  static const Pattern factory("create_app");
  const auto block = main_block.find(text);
  return block && contains((*block)[0], ".run(") &&
         prepares.occurs_in(factory.replace_all((*block)[0], ""));
}

Launch server_launch(const App& app, const std::string& module) {
  if (app.framework == "Flask") {
    return {"python3 -m flask run --port $PORT", {{"FLASK_APP", quote(module + ":" + app.object)}}};
  }
  const bool is_factory = app.object.ends_with("()");
  const auto target = quote(module + ":" + app.object.substr(0, app.object.find('(')));
  return {fmt::format("python3 -m uvicorn {}{} --port $PORT --no-access-log",
                      is_factory ? "--factory " : "", target)};
}

void add_launches(const Project& project, Plan& plan, const App& app) {
  const auto& survey = project.survey();
  const auto root = import_root(survey, app.entry_point, plan.folder);
  const auto module = module_name(app.entry_point, root);
  const bool is_script = root == folder_of(app.entry_point);
  if (root != plan.folder && !(is_script && app.object.empty())) {
    add_once(plan.python_path, relative_to(root, plan.folder));
  }
  if (app.object.empty() || prepares_when_run(text_of(survey, app.entry_point))) {
    const auto command = is_script ? "python3 " + file_argument(plan, app.entry_point)
                                   : "python3 -m " + quote(module);
    for (const auto& launch : launches_on_port(project, plan, command)) {
      add_once(plan.launches, launch);
    }
  }
  if (!app.object.empty()) add_once(plan.launches, server_launch(app, module));
}

void plan_django(const Project& project, Plan& plan) {
  const auto manage = "python3 " + file_argument(plan, plan.app.entry_point);
  const auto& names = project.survey().names;
  const bool lacks_migrations = std::ranges::any_of(names, [&](const std::string& name) {
    // Numbered migrations would sort before it.
    return name.ends_with("/migrations/__init__.py") &&
           *std::ranges::lower_bound(names, folder_of(name) + "/0") == name;
  });
  if (lacks_migrations) plan.preparations.push_back(manage + " makemigrations -v0");
  plan.preparations.push_back(manage + " migrate --run-syncdb -v0");
  plan.launches.push_back({manage + " runserver --noreload $PORT"});
  if (!project.tests().empty()) plan.test = manage + " test";
}

void add_migrations(const Project& project, Plan& plan) {
  static const Pattern flask_command(R"re(\.command\(\s*["']((?:init|create)[_-]?db)["'])re");
  const bool is_flask = plan.app.framework == "Flask";
  if (is_flask && project.has("migrations/alembic.ini")) {
    plan.preparations.emplace_back("python3 -m flask db upgrade");
  } else if (project.has("alembic.ini")) {
    plan.preparations.emplace_back("python3 -m alembic upgrade head");
    require_package(project, plan, "alembic");
  }
  std::vector<std::string> once;
  for (const auto& code : project.code()) {
    const auto command = flask_command.extract(code.text());
    if (is_flask && !command.empty()) add_once(once, "python3 -m flask " + command);
  }
  for (const std::string script : {"init_db.py", "create_db.py", "create_tables.py", "seed.py"}) {
    if (project.has(script)) once.push_back("python3 " + script);
  }
  if (!once.empty()) plan.preparations.push_back(only_at_first_start(join(once, " && ")));
}

void plan_tests(const Project& project, Plan& plan) {
  static const Pattern for_pytest(R"((?m)^(import pytest|(async )?def test_))");
  const auto tests = project.tests();
  const auto any_has = [&](const auto& test) { return std::ranges::any_of(tests, test); };
  if (any_has([](const SourceFile* file) { return for_pytest.occurs_in(file->text); })) {
    plan.test = "python3 -m pytest -q";
    if (plan.installs.empty() && plan.packages.empty()) return;
    require_package(project, plan, "pytest");
    const bool has_client =
        any_has([](const SourceFile* file) { return contains(file->text, ".testclient"); });
    if (has_client && !contains(project.text("requirements.txt"), "httpx")) {
      require_package(project, plan, "httpx");
    }
  } else if (!tests.empty() && plan.test.empty()) {
    const auto folder = relative_to(folder_of(tests.front()->name), plan.folder);
    plan.test = "python3 -m unittest" + (folder.empty() ? "" : " discover -s " + quote(folder));
  }
}

std::string python_image(const Project& project) {
  static const Pattern pinned(R"(^(3\.\d+))");
  static const Pattern exact(R"((?:requires-python|python_version)\s*=\s*"(?:[=~]= ?)?(3\.\d+))");
  static const Pattern newer(
      R"((?m)^(?:requires-)?python\s*=\s*"(?:>=|\^) ?(3\.(?:1[3-9]|[2-9]\d)))");
  const auto manifests = project.text("pyproject.toml") + project.text("Pipfile");
  for (const auto& version : {pinned.extract(project.text(".python-version")),
                              exact.extract(manifests), newer.extract(manifests)}) {
    if (!version.empty()) return "python:" + version;
  }
  return "python:3.12";
}

}  // namespace

void plan_python(const Project& project, Plan& plan) {
  plan.image = python_image(project);
  plan_python_install(project, plan);
  if (plan.app.framework == "Django") {
    plan_django(project, plan);
  } else {
    for (const auto& app : find_apps(project.survey())) {
      if (app.folder != plan.folder || app.language != Language::python) continue;
      add_launches(project, plan, app);
    }
    add_migrations(project, plan);
  }
  const bool is_asgi = !plan.app.object.empty() && plan.app.framework != "Flask";
  if (is_asgi && !contains(project.text("requirements.txt"), "fastapi[standard]")) {
    require_package(project, plan, "uvicorn");
  }
  plan_tests(project, plan);
}

}  // namespace rook::survey
