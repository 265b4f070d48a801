#include "mechanic/python_packages.h"

#include <algorithm>
#include <map>

#include "reading/words.h"
#include "rook/support/text.h"

namespace rook::survey {
namespace {

// Modules whose package has another name.
const std::map<std::string, std::string>& renamed_packages() {
  static const std::map<std::string, std::string> packages{
      {"PIL", "pillow"},
      {"argon2", "argon2-cffi"},
      {"bs4", "beautifulsoup4"},
      {"corsheaders", "django-cors-headers"},
      {"dateutil", "python-dateutil"},
      {"decouple", "python-decouple"},
      {"django_filters", "django-filter"},
      {"dotenv", "python-dotenv"},
      {"environ", "django-environ"},
      {"jose", "python-jose"},
      {"jwt", "pyjwt"},
      {"multipart", "python-multipart"},
      {"ninja", "django-ninja"},
      {"pkg_resources", "setuptools<81"},
      {"psycopg2", "psycopg2-binary"},
      {"rest_framework", "djangorestframework"},
      {"rest_framework_simplejwt", "djangorestframework-simplejwt"},
      {"slugify", "python-slugify"},
      {"yaml", "pyyaml"}};
  return packages;
}

// Any other import may be the standard library's, and is installed only if a try misses it.
bool is_well_known(const std::string& module) {
  static const Pattern known(
      "^(aiohttp|aiosqlite|alembic|apiflask|bcrypt|bottle|django|drf_spectacular|drf_yasg|falcon"
      "|fastapi|flasgger|flask(_cors|_jwt_extended|_login|_migrate|_restful|_restx|_smorest"
      "|_sqlalchemy)?|httpx|litestar|marshmallow|passlib|peewee|pydantic(_settings)?|quart|requests"
      "|sanic|sqlalchemy|sqlmodel|starlette|tornado|uvicorn|waitress|werkzeug)$");
  return known.occurs_in(module) || renamed_packages().contains(module);
}

std::vector<std::string> imported_packages(const Project& project) {
  static const Pattern import(R"((?m)^[ \t]*(?:import|from) (\w+))");
  std::vector<std::string> modules;
  for (const auto& code : project.code()) {
    for (const auto& match : import.find_all(code.shape())) {
      if (is_well_known(match[1])) add_once(modules, match[1]);
    }
  }
  for (const auto& code : project.code()) {
    const auto stem = without_extension(code.name());
    std::erase(modules, base_name(stem.ends_with("/__init__") ? folder_of(stem) : stem));
  }
  std::ranges::transform(modules, modules.begin(), package_for_module);
  std::ranges::sort(modules);
  return modules;
}

std::string requirements_option(const Project& project) {
  for (const char* name : {"requirements.txt", "requirements/dev.txt", "requirements/local.txt",
                           "requirements/base.txt"}) {
    if (project.has(name)) return std::string("-r ") + name;
  }
  return "";
}

std::vector<std::string> listed_installs(const Project& project) {
  static const Pattern declares(
      R"((?m)^(dependencies\s*=\s*\[\s*[^\]\s]|dynamic\s*=.*"dependencies"))");
  const auto& pyproject = project.text("pyproject.toml");
  std::vector<std::string> installs;
  const auto option = requirements_option(project);
  if (!option.empty()) installs.push_back("pip install -q " + option);
  if (project.has("uv.lock"))
    installs.emplace_back("pip install -q uv && uv sync -q --frozen --inexact");
  if (project.has("poetry.lock") || contains(pyproject, "[tool.poetry.dependencies]")) {
    installs.emplace_back("pip install -q poetry && poetry install -n --no-root");
  }
  if (project.has("Pipfile"))
    installs.emplace_back("pip install -q pipenv && pipenv install --dev");
  const bool has_list = declares.occurs_in(pyproject);
  if (has_list ||
      contains(project.text("setup.py") + project.text("setup.cfg"), "install_requires")) {
    installs.emplace_back("pip install -q -e .");
  }
  // This one needs no package that can be built, which most apps are not.
  if (has_list) installs.emplace_back("pip install -q uv && uv pip install -q -r pyproject.toml");
  return installs;
}

}  // namespace

std::string package_for_module(const std::string& module) {
  if (const auto renamed = renamed_packages().find(module); renamed != renamed_packages().end()) {
    return renamed->second;
  }
  auto package = lower_ascii(module);
  std::ranges::replace(package, '_', '-');
  return package;
}

void plan_python_install(const Project& project, Plan& plan) {
  plan.installs = listed_installs(project);
  const auto imported = imported_packages(project);
  if (plan.installs.empty()) {
    plan.packages = imported;
  } else if (!imported.empty()) {
    // Old pins often have no wheel for today's Python.
    std::vector<std::string> words{"pip install -q"};
    std::ranges::transform(imported, std::back_inserter(words), quote);
    plan.installs.push_back(join(words, " "));
  }
}

void require_package(const Project& project, Plan& plan, const std::string& package) {
  const Pattern listed(R"((?mi)^[^#\n]*?(^|["'\s]))" + package + R"(($|[\s"'\[=<>~;]))");
  const auto lists = project.text("requirements.txt") + project.text("Pipfile") +
                     (project.has("requirements.txt") ? "" : project.text("pyproject.toml"));
  if (!listed.occurs_in(lists)) add_once(plan.packages, package);
}

}  // namespace rook::survey
