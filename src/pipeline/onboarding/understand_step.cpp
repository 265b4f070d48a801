#include "onboarding/understand_step.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model_file.h"
#include "onboarding/descriptions.h"
#include "onboarding/starter.h"
#include "rook/mapper/trial.h"
#include "rook/model/load.h"
#include "rook/survey/mechanic.h"

namespace rook::pipeline {
namespace {

// For an app whose source does not say, or is not at hand.
constexpr std::array usual_description_paths{"/openapi.json", "/openapi.yaml", "/swagger.json",
                                             "/v3/api-docs", "/api/openapi.json"};

// A model that makes nothing and signs nobody in has no map that rook's could clash with.
bool maps_the_api(const model::Model& model) {
  const auto is_more_than_a_ping = [](const model::Action& action) {
    return action.request.method != "GET" || !action.captures.empty();
  };
  return !model.roles.empty() || std::ranges::any_of(model.actions, is_more_than_a_ping);
}

class UnderstandStep {
 public:
  UnderstandStep(survey::Survey survey, const Study& study)
      : study_(study), result_{.survey = std::move(survey)} {}

  Understanding run() {
    model::DraftApp app = open_app();
    read_description(app);
    if (study_.existing == nullptr || !maps_the_api(*study_.existing)) complete_map();
    set_app(result_.draft, std::move(app));
    return std::move(result_);
  }

 private:
  void open(const model::Model& model) {
    result_.app.stop();
    result_.app = study_.site.open(model, study_.secrets, study_.face.listener);
  }

  // Gives what the model's `app` section lacks.
  model::DraftApp open_app() {
    const model::Model* existing = study_.existing;
    const bool starts_app = study_.site.starts_app();
    if (existing != nullptr && (!starts_app || !existing->app.start.source().empty())) {
      open(*existing);
      return {};
    }
    if (!starts_app) {
      open(model::load_draft(bare_model({})));
      return study_.text_on_disk ? guess_again() : model::DraftApp();
    }
    const survey::Garage garage{
        .start = [this](const model::DraftApp& app) { return try_to_start(app); },
        .status_of = [this](const auto& path) { return fetch(*result_.app.target, path).status; },
        .notice = [this](const std::string& text) { study_.notice(text); }};
    return survey::prove_app(result_.survey, garage, study_.agent);
  }

  // The model that `rook init` wrote is about to be replaced, and must not lose its `app`.
  model::DraftApp guess_again() const {
    try {
      return survey::guess_app(result_.survey);
    } catch (const Error&) {
      return {};
    }
  }

  std::optional<app::StartError> try_to_start(const model::DraftApp& app) {
    const model::Model* existing = study_.existing;
    // That there is no sandbox is no fault of the guess, so it ends the run.
    study_.site.choose_sandbox(existing != nullptr && !existing->app.image.source().empty()
                                   ? study_.site.render(*existing, existing->app.image)
                                   : app.image);
    try {
      open(model::parse_model(study_.compose(bare_model(app))));
      return std::nullopt;
    } catch (const app::StartError& error) {
      return error;
    } catch (const Error& error) {
      return app::StartError(app::StartError::Cause::other, error);
    }
  }

  void read_description(model::DraftApp& app) {
    const survey::Survey& survey = result_.survey;
    std::vector<std::string> places{study_.named_description, app.openapi};
    std::ranges::copy(survey.served_descriptions, std::back_inserter(places));
    std::ranges::copy(survey.description_files, std::back_inserter(places));
    std::ranges::copy(usual_description_paths, std::back_inserter(places));
    result_.description =
        find_description(places, survey.repo, result_.app.target.get(), study_.face.listener);
    if (study_.existing != nullptr && maps_the_api(*study_.existing)) return;
    app.openapi = result_.description ? result_.description->source : "";
  }

  const openapi::Description* mappable_description() const {
    if (!result_.description) return nullptr;
    try {
      mapper::map_description(*result_.description);
      return &*result_.description;
    } catch (const Error& error) {
      study_.notice(fmt::format("going on without the API description: {}", error.what()));
      return nullptr;
    }
  }

  void map_api() {
    const Listener& listener = study_.face.listener;
    const mapper::Bench bench{
        .survey = result_.survey,
        .description = mappable_description(),
        .target = *result_.app.target,
        .agent = study_.agent,
        .secrets = study_.secrets,
        .progress = [&](const std::string& text) { listener(Working{text}); }};
    listener(Working{"Mapping the API"});
    mapper::Mapping mapping = mapper::map_app(bench);
    listener(Mapped{mapping, bench.description != nullptr ? bench.description->source : ""});
    result_.draft = std::move(mapping.draft);
  }

  // The user's own actions are enough to go on with.
  void complete_map() {
    try {
      map_api();
    } catch (const Error& error) {
      if (study_.existing == nullptr || study_.existing->actions.empty()) throw;
      study_.notice(fmt::format("going on with the model's own actions: {}", error.what()));
    }
  }

  const Study& study_;
  Understanding result_;
};

}  // namespace

SourceFile Study::compose(const model::Draft& draft) const {
  return {model_file(site.options()).string(), existing != nullptr
                                                   ? model::add_to_model(existing->source, draft)
                                                   : model::write_model(draft)};
}

Understanding understand(survey::Survey survey, const Study& study) {
  return UnderstandStep(std::move(survey), study).run();
}

}  // namespace rook::pipeline
