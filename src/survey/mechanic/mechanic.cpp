#include "rook/survey/mechanic.h"

#include <fmt/format.h>

#include <algorithm>

#include "mechanic/advice.h"
#include "mechanic/lessons.h"
#include "mechanic/planning.h"
#include "mechanic/probes.h"
#include "mechanic/refusals.h"
#include "reading/words.h"
#include "rook/support/text.h"

namespace rook::survey {
namespace {

constexpr int max_tries_of_a_plan = 10;
// An app that runs but never answers costs the whole of start_timeout_s.
constexpr int max_timeouts_of_a_plan = 2;
constexpr int max_questions = 2;

std::optional<App> choose_app(const Survey& survey) {
  const auto apps = distinct_apps(find_apps(survey));
  if (apps.empty()) return std::nullopt;
  if (apps.size() == 1) return apps.front();
  const auto first = make_plan(Project(survey, apps.front()));
  throw several_apps(apps, first.launches.empty() ? model::DraftApp{} : render(first));
}

Error refusal_for(const DatabaseServer& server, const Project& project, Plan plan) {
  static const Pattern address("(UR[IL]|DSN|HOST)$");
  std::string variable =
      plan.app.language == Language::java ? "SPRING_DATASOURCE_URL" : "DATABASE_URL";
  for (const auto& setting : project.settings()) {
    const bool is_right_kind = contains(setting.name, "REDIS") == (server.kind == "Redis");
    if (names_database(setting.name) && address.occurs_in(setting.name) && is_right_kind) {
      variable = setting.name;
      break;
    }
  }
  std::erase_if(plan.variables, [&](const auto& set) { return set.first == variable; });
  std::erase_if(plan.env, [&](const auto& set) { return set.first == variable; });
  return needs_database(server, variable, render(plan));
}

// Empty if there is no command that might start the app.
std::optional<Plan> first_plan(const Project& project) {
  auto plan = make_plan(project);
  if (plan.launches.empty()) return std::nullopt;
  // Not even tried: it might reach the database that the user develops with.
  if (const auto server = find_database_server(project)) throw refusal_for(*server, project, plan);
  return plan;
}

class Prover {
 public:
  Prover(const Project& project, const Garage& garage) : project_(project), garage_(garage) {}

  // The plan as it was when the app came up.
  std::optional<Plan> pursue(Plan plan) {
    const auto launches = plan.launches.size();
    int timeouts = 0;
    for (int count = 1;; ++count) {
      const auto app = render(plan);
      if (std::ranges::count(tries_, app, &FailedTry::app) > 0) return std::nullopt;
      const auto failure = garage_.start(app);
      if (!failure) return plan;
      tries_.push_back({app, *failure});
      const bool is_first_choice = plan.launches.size() == launches;
      if (is_first_choice &&
          (count == 1 || failure->cause() != rook::app::StartError::Cause::set_up))
        telling_try_ = tries_.size() - 1;
      const auto lesson = learn(project_, *failure, plan);
      if (lesson.database) throw refusal_for(*lesson.database, project_, plan);
      if (failure->timed_out()) ++timeouts;
      if (lesson.change.empty() || count == max_tries_of_a_plan ||
          timeouts == max_timeouts_of_a_plan) {
        return std::nullopt;
      }
      garage_.notice(printable(fmt::format("{}; {}", failure->what(), lesson.change)));
    }
  }

  std::optional<Plan> pursue_advice(agent::Agent& agent) {
    for (int question = 0; question < max_questions; ++question) {
      const auto advice = ask_for_plan(project_.survey(), tries_, agent);
      if (!advice) break;
      garage_.notice("trying the agent's guess: " + printable(advice->launches.front().command));
      auto plan = pursue(*advice);
      if (!plan) continue;
      if (has_surveyed_routes(project_.survey(), garage_)) return plan;
      tries_.push_back({render(*plan), Error("what it started has none of the app's routes")});
    }
    return std::nullopt;
  }

  Error explain() const {
    const auto& [app, failure] = tries_.at(telling_try_);
    return does_not_start(failure, app, tries_.size());
  }

 private:
  const Project& project_;
  const Garage& garage_;
  std::vector<FailedTry> tries_;
  // The furthest that the likeliest command got. How the fallbacks failed says less.
  std::size_t telling_try_ = 0;
};

}  // namespace

model::DraftApp guess_app(const Survey& survey) {
  const auto app = choose_app(survey);
  const auto plan = app ? first_plan(Project(survey, *app)) : std::nullopt;
  if (!plan) throw no_app(survey);
  auto draft = render(*plan);
  draft.openapi = likely_description(survey);
  return draft;
}

model::DraftApp prove_app(const Survey& survey, const Garage& garage, agent::Agent* agent) {
  const auto app = choose_app(survey);
  const Project project(survey, app.value_or(App{}));
  const auto guess = app ? first_plan(project) : std::nullopt;
  Prover prover(project, garage);
  auto plan = guess ? prover.pursue(*guess) : std::nullopt;
  if (!plan) {
    // Made now, so that an agent's failures do not hide what rook's own tries showed.
    const Error refusal = guess ? prover.explain() : no_app(survey);
    if (agent != nullptr) plan = prover.pursue_advice(*agent);
    if (!plan) throw Error(refusal);
  }
  plan->ready = find_ready_path(plan->ready, garage);
  auto draft = render(*plan);
  draft.openapi = find_description(survey, garage);
  return draft;
}

}  // namespace rook::survey
