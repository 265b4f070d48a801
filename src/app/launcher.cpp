#include "rook/app/launcher.h"

#include <fmt/format.h>

#include "command_log.h"
#include "launched_instance.h"
#include "rook/app/start_error.h"
#include "rook/support/error.h"
#include "sandbox/enclosure.h"

namespace rook::app {
namespace {

constexpr std::chrono::minutes setup_limit(30);

}  // namespace

Launcher::Launcher(const Workspace& workspace, Recipe recipe, const Secrets& secrets)
    : workspace_(workspace),
      recipe_(std::move(recipe)),
      secrets_(secrets),
      enclosure_(make_enclosure(recipe_.sandbox, workspace)) {}

Launcher::~Launcher() = default;

void Launcher::set_up() {
  if (recipe_.setup.empty()) return;
  const CommandLog log(workspace_.run_folder() / "setup.log", secrets_);
  const auto result = run(recipe_.setup, {}, setup_limit);
  if (!result.exit_code) {
    throw StartError(
        StartError::Cause::set_up,
        Error(fmt::format("app.setup did not finish in {} minutes", setup_limit.count()),
              log.save_for_hint(result.output, "It must end; the server belongs in app.start.")));
  }
  if (*result.exit_code != 0) {
    throw StartError(
        StartError::Cause::set_up,
        Error(fmt::format("app.setup exited with code {}", *result.exit_code),
              log.save_for_hint(result.output, "It runs with `sh -c` in a copy of the repo." +
                                                   sandbox_advice(recipe_.sandbox))));
  }
  log.save(result.output);
}

std::unique_ptr<Instance> Launcher::start(const std::stop_token& cancel) {
  if (recipe_.start.empty()) {
    throw Error("the model does not say how to start the app",
                "Add app.start, or start the app yourself and pass --base-url.");
  }
  if (cancel.stop_requested()) return nullptr;
  auto instance = std::make_unique<LaunchedInstance>(workspace_, recipe_, *enclosure_, secrets_,
                                                     environment(), ++started_);
  if (!instance->start(cancel)) return nullptr;
  return instance;
}

CommandResult Launcher::run(const std::string& script, const Environment& added,
                            std::chrono::seconds timeout) const {
  Environment all = added;
  all.merge(environment());
  return run_command(enclosure_->wrap(script, all, {}), timeout);
}

Environment Launcher::environment() const {
  auto environment = enclosure_->environment();
  environment["PWD"] = workspace_.root();
  for (const auto& [name, value] : recipe_.env) {
    environment[name] = value;
  }
  return environment;
}

}  // namespace rook::app
