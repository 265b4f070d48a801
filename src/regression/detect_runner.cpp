#include <algorithm>

#include "commands.h"
#include "rook/support/encoding.h"
#include "rook/support/files.h"
#include "rook/support/paths.h"
#include "words.h"

namespace rook::regression {
namespace {

namespace fs = std::filesystem;

enum class Family : std::uint8_t { python, javascript, other };

// What gives a project's language away.
struct Signs {
  Family family;
  std::string_view programs;
  std::string_view files;
};

// JavaScript is last, since a project in any language may have a package.json for its front end.
constexpr Signs all_signs[] = {
    {Family::other, "go cargo java mvn mvnw gradle gradlew dotnet ruby bundle rails php mix",
     "go.mod Cargo.toml pom.xml build.gradle build.gradle.kts Gemfile composer.json mix.exs"},
    {Family::python, "python pytest uvicorn gunicorn hypercorn flask fastapi uv poetry pipenv tox",
     "pyproject.toml setup.py setup.cfg requirements.txt Pipfile manage.py pytest.ini conftest.py"},
    {Family::javascript, "node npm npx yarn pnpm tsx ts-node jest vitest mocha bun deno",
     "package.json tsconfig.json"},
};

bool holds_any(const fs::path& repo, std::string_view names) {
  std::error_code unreadable;
  return std::ranges::any_of(split_words(names), [&](const std::string& name) {
    return fs::exists(repo / name, unreadable);
  });
}

bool runs_any(const expr::Template& command, std::string_view programs) {
  return std::ranges::any_of(words_of(command), [&](const std::string& word) {
    return is_listed(program_name(word), programs);
  });
}

Family find_family(const model::App& app, const fs::path& repo) {
  for (const expr::Template* command : {&app.test, &app.start}) {
    for (const Signs& signs : all_signs) {
      if (runs_any(*command, signs.programs)) return signs.family;
    }
  }
  for (const Signs& signs : all_signs) {
    if (holds_any(repo, signs.files)) return signs.family;
  }
  // A server from npm, or a script that is started by its own path.
  if (app.start.source().find("node_modules") != std::string::npos) return Family::javascript;
  return std::ranges::any_of(words_of(app.start),
                             [](const auto& word) { return word.ends_with(".py"); })
             ? Family::python
             : Family::other;
}

bool mentions_pytest(const fs::path& file, const fs::path& repo) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || !leads_into(file, repo)) return false;
  try {
    return decode_text(read_file(file)).find("pytest") != std::string::npos;
  } catch (const Error&) {
    return false;  // It may be unreadable.
  }
}

bool uses_pytest(const model::App& app, const fs::path& repo) {
  if (runs_any(app.test, "pytest py.test")) return true;
  if (runs_any(app.test, "unittest manage.py")) return false;
  const auto settings = split_words(
      "pyproject.toml setup.cfg setup.py tox.ini Pipfile requirements.txt requirements-dev.txt "
      "requirements-test.txt dev-requirements.txt requirements/dev.txt requirements/test.txt");
  return holds_any(repo, "pytest.ini conftest.py tests/conftest.py") ||
         std::ranges::any_of(settings,
                             [&](const auto& name) { return mentions_pytest(repo / name, repo); });
}

}  // namespace

Runner detect_runner(const model::Model& model, const fs::path& repo) {
  const Family family = find_family(model.app, repo);
  if (family == Family::javascript) return Runner::node;
  if (family == Family::other) return Runner::plain_python;
  return uses_pytest(model.app, repo) ? Runner::pytest : Runner::unittest;
}

}  // namespace rook::regression
