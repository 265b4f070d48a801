#include "mechanic/planning.h"

#include "mechanic/environment.h"
#include "mechanic/probes.h"
#include "mechanic/storage.h"

namespace rook::survey {
namespace {

// An app that only a Procfile or a Dockerfile shows is still installed as its language's are.
Language language_to_install(const Project& project) {
  if (project.app().language != Language::other) return project.app().language;
  if (project.has("requirements.txt") || project.has("pyproject.toml") || project.has("Pipfile")) {
    return Language::python;
  }
  return project.has("package.json") ? Language::javascript : Language::other;
}

}  // namespace

Plan make_plan(const Project& project) {
  Plan plan{.app = project.app(), .folder = project.app().folder};
  plan.app.language = language_to_install(project);
  separate_data(project, plan);
  switch (plan.app.language) {
    case Language::python:
      plan_python(project, plan);
      break;
    case Language::javascript:
      plan_node(project, plan);
      break;
    case Language::go:
      plan_go(project, plan);
      break;
    case Language::java:
      plan_spring(project, plan);
      break;
    case Language::other:
      break;
  }
  plan_deployment(project, plan);
  supply_quiet_settings(project, plan);
  plan.ready = likely_ready_path(project.survey());
  return plan;
}

}  // namespace rook::survey
