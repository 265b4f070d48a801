#include "checks/rig.h"

namespace rook::repair {
namespace {

using FileKind = git::File::Kind;

constexpr std::chrono::minutes longest_test_run{30};

}  // namespace

Rig::Rig(const Workshop& workshop)
    : workshop_(workshop), workspace_(workshop.source.folder(), app::rook_home()) {
  apply(workshop.source.undo());
  launcher_.emplace(workspace_, workshop.recipe, workshop.context.secrets);
}

// Removals come first, since a file may take the place of a folder.
void Rig::apply(const git::Changes& changes) const {
  for (const git::FileChange& change : changes) {
    workspace_.remove(change.path);
  }
  for (const auto& [path, file] : changes) {
    if (!file) continue;
    if (file->kind == FileKind::link) {
      workspace_.link(path, file->content);
    } else {
      workspace_.write(path, file->content, file->kind == FileKind::executable);
    }
  }
}

void Rig::set_up() {
  if (is_set_up_) return;
  workshop_.waiting.time([&] { launcher_->set_up(); });
  is_set_up_ = true;
}

engine::Target& Rig::app() {
  set_up();
  if (target_ && target_->health() != app::Health::up) stop_app();
  if (!target_) {
    target_ = std::make_unique<engine::Target>(
        workshop_.waiting.time([&] { return launcher_->start(); }));
  }
  return *target_;
}

std::unique_ptr<app::Instance> Rig::start_another(const std::stop_token& cancel) {
  return launcher_->start(cancel);
}

TestRun Rig::run_project_tests() {
  stop_app();
  set_up();
  // Those of open findings fail, and that of this one is the next check.
  workspace_.remove("rook/regressions");
  CommandResult result = workshop_.waiting.time(
      [&] { return launcher_->run(listing_results(workshop_.recipe.test), {}, longest_test_run); });
  result.output = workshop_.context.secrets.redact(result.output);
  return read_test_run(result);
}

regression::Trial Rig::run_regression_test(const Case& subject) {
  stop_app();
  set_up();
  apply(subject.rook_files);
  regression::Trial trial = workshop_.waiting.time([&] {
    return regression::try_test(workshop_.context.model(), subject.test,
                                std::bind_front(&app::Launcher::run, &*launcher_),
                                workshop_.model_variables);
  });
  trial.output = workshop_.context.secrets.redact(trial.output);
  return trial;
}

}  // namespace rook::repair
