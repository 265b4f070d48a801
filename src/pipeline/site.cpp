#include "site.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model_file.h"
#include "rook/app/piles.h"
#include "rook/engine/context.h"
#include "rook/model/load.h"
#include "rook/pipeline/image.h"
#include "rook/support/files.h"
#include "rook/support/interrupt.h"

namespace rook::pipeline {
namespace {

using Phase = AppPreparing::Phase;

app::Recipe make_recipe(const model::Model& model, Secrets& secrets) {
  const engine::Context context(model, current_environment(), true);
  secrets.add_all(context.secrets);
  const auto render = [&](const expr::Template& setting) { return context.render(setting); };
  const model::App& app = model.app;
  app::Recipe recipe{.setup = render(app.setup),
                     .start = render(app.start),
                     .stop = render(app.stop),
                     .test = render(app.test),
                     .ready_path = context.ready_path(),
                     .start_timeout = std::chrono::seconds(app.start_timeout_s)};
  for (const auto& [name, value] : app.env) {
    recipe.env[name] = render(value);
  }
  return recipe;
}

}  // namespace

std::string find_image(const ProjectOptions& project) {
  check_repo(project.repo);
  const auto file = find_model_file(project);
  if (!file) return {};
  const model::Model model = model::load_model(*file, model::Actions::optional);
  // A plain name needs none of the model's ROOK_ENV_ values.
  const std::string& written = model.app.image.source();
  if (written.find("{{") == std::string::npos) return written;
  return engine::Context(model, current_environment(), true).render(model.app.image);
}

void RunningApp::stop() {
  target.reset();
  launcher.reset();
}

Site::Site(ProjectOptions options, User* user)
    : options_(std::move(options)),
      user_(user),
      may_go_without_sandbox_(options_.sandbox == "none") {
  if (options_.base_url) endpoint_ = http::parse_loopback_url(*options_.base_url);
  held_repo_ = app::hold_if_piled(options_.repo, app::rook_home());
  check_repo(options_.repo);
}

void Site::add_to_workspace(const std::filesystem::path& relative) const {
  if (workspace_) workspace_->write(relative, read_file(options_.repo / relative));
}

std::string Site::render(const model::Model& model, const expr::Template& setting) const {
  return engine::Context(model, current_environment(), starts_app()).render(setting);
}

app::Sandbox Site::choose_sandbox(const std::string& image) {
  app::Sandbox sandbox = app::choose_sandbox(options_.sandbox, image);
  if (sandbox.kind != app::Sandbox::Kind::none || may_go_without_sandbox_) return sandbox;
  if (user_ == nullptr || !user_->allows_no_sandbox(sandbox.passed_over)) {
    throw Error(
        "there is no sandbox here, and without one the app's code can do all that you can",
        fmt::format("{}\nInstall bubblewrap, or pass --sandbox none if you trust this repo.",
                    fmt::join(sandbox.passed_over, "\n")));
  }
  may_go_without_sandbox_ = true;
  return sandbox;
}

std::string Site::choose_agent(const std::optional<std::string>& flag) {
  if (!agent_name_) agent_name_ = agent::chosen_name(flag, app::rook_home());
  if (!agent_name_ && user_ != nullptr) {
    const auto offers = agent::find_agents(app::rook_home(), options_.repo);
    if (!offers.empty()) agent_name_ = user_->choose_agent(offers);
  }
  return agent_name_.value_or("none");
}

app::Recipe Site::recipe_for(const model::Model& model, Secrets& secrets) {
  app::Recipe recipe = make_recipe(model, secrets);
  recipe.sandbox = choose_sandbox(render(model, model.app.image));
  return recipe;
}

RunningApp Site::open(const model::Model& model, Secrets& secrets, const Listener& listener) {
  RunningApp running;
  if (endpoint_) {
    const engine::Context context(model, current_environment(), false);
    running.target =
        std::make_unique<engine::Target>(app::attach(*endpoint_, context.base_path() + "/"));
    return running;
  }
  listener(Working{"Preparing the sandbox"});
  const app::Recipe recipe = recipe_for(model, secrets);
  const auto started = Clock::now();
  if (!workspace_) {
    listener(AppPreparing{Phase::copying});
    workspace_ = std::make_unique<app::Workspace>(options_.repo, app::rook_home());
  }
  running.launcher = std::make_unique<app::Launcher>(*workspace_, recipe, secrets);
  const std::string setup = fmt::format("{}\n{}", recipe.sandbox.image, recipe.setup);
  if (!recipe.setup.empty() && setup != last_setup_) {
    listener(AppPreparing{Phase::setting_up, model.app.setup.source()});
    last_setup_.clear();
    running.launcher->set_up();
    last_setup_ = setup;
  }
  listener(AppPreparing{Phase::starting, model.app.start.source()});
  running.target = std::make_unique<engine::Target>(running.launcher->start());
  listener(AppReady{running.target->instance().endpoint().origin(), seconds_since(started),
                    recipe.sandbox.kind});
  return running;
}

}  // namespace rook::pipeline
