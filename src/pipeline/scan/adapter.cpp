#include "adapter.h"

#include <fmt/format.h>

#include <array>

#include "rook/evidence/manifest.h"
#include "rook/http/transport.h"
#include "rook/value/json.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> sources{{
    {
        "__init__.py",
#include "embedded/__init__.py.inc"
    },
    {
        "__main__.py",
#include "embedded/__main__.py.inc"
    },
    {
        "functions.py",
#include "embedded/functions.py.inc"
    },
    {
        "hints.py",
#include "embedded/hints.py.inc"
    },
    {
        "isolation.py",
#include "embedded/isolation.py.inc"
    },
    {
        "saved_test.py",
#include "embedded/saved_test.py.inc"
    },
    {
        "server.py",
#include "embedded/server.py.inc"
    },
    {
        "shapes.py",
#include "embedded/shapes.py.inc"
    },
}};

// The project's own environment has the packages that the module imports.
constexpr std::string_view run_python =
    "python=python3; for folder in venv .venv; do "
    "if [ -x $folder/bin/python ]; then python=$folder/bin/python; fi; done; exec $python -B";

app::Recipe recipe_for(Site& site, const std::string& module) {
  const bool wants_container = site.options().sandbox == "docker";
  return {.start = fmt::format("{} -m rook_adapter {}", run_python, shell_quote(module)),
          .ready_path = "/",
          // So that a set is in the same order in every replay.
          .env = {{"PYTHONHASHSEED", "0"}},
          .sandbox = site.choose_sandbox(wants_container ? "python:3.12-slim" : "")};
}

}  // namespace

Adapter::Adapter(Site& site, const std::string& module, const Listener& listener)
    : copy_(site.options().repo, recipe_for(site, module)) {
  listener(Working{"Importing " + module});
  for (const auto& [name, text] : sources) {
    copy_.workspace.write(fs::path("rook_adapter") / name, text);
  }
  try {
    target_.emplace(copy_.launcher.start());
  } catch (const Error& error) {
    throw Error(fmt::format("cannot import {}", module), error.hint());
  }
}

Value Adapter::ask(const std::string& path, const Value& question) {
  const http::Response response =
      http::make_loopback_client(target_->instance().endpoint())
          ->send({.method = "POST", .target = path, .body = to_json(question)},
                 std::chrono::minutes(1));
  const auto answer = response.status == 200 ? try_parse_json(response.body) : std::nullopt;
  if (answer) return *answer;
  throw Error(fmt::format("the Python adapter could not answer {}", path),
              response.failure == http::Failure::none
                  ? response.body
                  : fmt::format("The request {}.", http::describe(response.failure)));
}

void Adapter::add_test(const regression::File& test) const {
  copy_.workspace.write(fs::path(evidence::regressions_folder) / test.name, test.content);
}

regression::Trial Adapter::try_test(const std::string& name) const {
  using Result = regression::Trial::Result;
  const std::string file = fmt::format("{}/{}", evidence::regressions_folder, name);
  // As a script, since the sandbox may have no pytest.
  const CommandResult run = copy_.launcher.run(fmt::format("{} {}", run_python, shell_quote(file)),
                                               {}, std::chrono::minutes(1));
  regression::Trial trial{Result::errored, "python3 -m pytest " + file, run.output};
  const bool has_called = run.output.find("Calling the function") != std::string::npos;
  if (has_called && run.exit_code) {
    trial.result = run.output.ends_with("passed\n") ? Result::passed : Result::failed_on_assertion;
  }
  return trial;
}

}  // namespace rook::pipeline
