#include "project.h"

#include <fmt/format.h>

#include "rook/model/load.h"
#include "rook/support/interrupt.h"

namespace rook::pipeline {
namespace {

namespace fs = std::filesystem;
using Phase = AppPreparing::Phase;

std::optional<http::Endpoint> parse_endpoint(const std::optional<std::string>& url) {
  return url ? std::optional(http::parse_loopback_url(*url)) : std::nullopt;
}

}  // namespace

model::Model load_project_model(const ProjectOptions& project) {
  std::error_code ignored;
  if (!fs::is_directory(project.repo, ignored)) {
    throw Error(fmt::format("{} is not a folder", project.repo.string()),
                fs::exists(project.repo, ignored)
                    ? "Give the project's folder here, and a model file with --model."
                    : "Give the folder of the project that holds rook/rook.yaml.");
  }
  if (project.model) return model::load_model(*project.model);
  for (const char* name : {"rook/rook.yaml", "rook/rook.yml"}) {
    const fs::path file = (project.repo / name).lexically_normal();
    if (fs::exists(file, ignored)) return model::load_model(file);
  }
  throw Error(fmt::format("there is no model at {}",
                          (project.repo / "rook/rook.yaml").lexically_normal().string()),
              "Write one (docs/getting-started.md shows how), or name one with --model.");
}

Project::Project(const ProjectOptions& options)
    : options_(options),
      endpoint_(parse_endpoint(options.base_url)),
      model_(load_project_model(options)),
      context_(model_, current_environment(), starts_app()) {
  if (!starts_app()) return;
  if (options.sandbox.value_or("none") != "none") {
    throw Error(fmt::format("this version of rook has no {} sandbox", *options.sandbox),
                "Pass --sandbox none, or start the app in a sandbox yourself and pass --base-url.");
  }
  if (model_.app.start.source().empty()) {
    throw Error(fmt::format("{} does not say how to start the app", model_.source.name),
                "Add `app.start`, or start the app yourself and pass --base-url.");
  }
  recipe_ = make_recipe();
}

app::Recipe Project::make_recipe() const {
  expr::Scope scope;
  scope.bind("env", context_.env());
  const auto render = [&](const expr::Template& text) {
    try {
      return text.render(scope);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: under `app`, \"{}\": {}", model_.source.name, text.source(),
                              context_.secrets.redact(error.what())),
                  context_.secrets.redact(error.hint()));
    }
  };
  const model::App& app = model_.app;
  app::Recipe recipe{.setup = render(app.setup),
                     .start = render(app.start),
                     .stop = render(app.stop),
                     .ready_path = app.base_path + app.ready,
                     .start_timeout = std::chrono::seconds(app.start_timeout_s)};
  for (const auto& [name, value] : app.env) {
    recipe.env[name] = render(value);
  }
  return recipe;
}

void Project::open_app(const Listener& listener) {
  if (endpoint_) {
    target_ = std::make_unique<engine::Target>(app::attach(*endpoint_, model_.app.base_path + "/"));
    return;
  }
  if (!options_.sandbox) {
    listener(
        Notice{"the app runs with no sandbox, with your rights; --sandbox none says you know"});
  }
  const auto started = Clock::now();
  listener(AppPreparing{Phase::copying});
  workspace_ = std::make_unique<app::Workspace>(options_.repo, app::rook_home());
  launcher_ = std::make_unique<app::Launcher>(*workspace_, *recipe_, context_.secrets);
  if (!recipe_->setup.empty()) listener(AppPreparing{Phase::setting_up, model_.app.setup.source()});
  launcher_->set_up();
  listener(AppPreparing{Phase::starting, model_.app.start.source()});
  target_ = std::make_unique<engine::Target>(launcher_->start());
  listener(AppReady{target_->instance().endpoint().origin(), seconds_since(started)});
}

std::unique_ptr<app::Instance> Project::start_another(const std::stop_token& cancel) {
  return launcher_->start(cancel);
}

const fs::path& Project::working_copy() const {
  return workspace_ ? workspace_->root() : options_.repo;
}

Environment Project::environment() const {
  Environment environment = current_environment();
  if (launcher_) environment.merge(launcher_->environment());
  return environment;
}

}  // namespace rook::pipeline
