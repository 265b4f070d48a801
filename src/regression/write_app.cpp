#include <algorithm>

#include "draft.h"
#include "requests.h"
#include "translator.h"

namespace rook::regression {
namespace {

// Values from the environment are filled in when the test runs, and never written down.
Code write_setting(Language& language, const expr::Template& setting) {
  Translator translator(language);
  const Code text = translator.interpolate(setting, "text");
  return is_constant(setting) ? text : language.formula(translator.free_names(), text);
}

Entries write_launch_settings(Language& language, const model::App& app) {
  Entries settings;
  for (const auto& [name, command] :
       {std::pair{"setup", &app.setup}, {"start", &app.start}, {"stop", &app.stop}}) {
    if (!command->source().empty()) settings.emplace_back(name, write_setting(language, *command));
  }
  Entries env;
  for (const auto& [name, value] : app.env) {
    env.emplace_back(name, write_setting(language, value));
  }
  if (!env.empty()) settings.emplace_back("env", language.map(env));

  const model::App defaults;
  if (!app.ready.source().empty())
    settings.emplace_back("ready", write_setting(language, app.ready));
  if (app.start_timeout_s != defaults.start_timeout_s) {
    settings.emplace_back("start_timeout_s", std::to_string(app.start_timeout_s));
  }
  return settings;
}

}  // namespace

void write_app(Draft& draft) {
  Language& language = draft.language;
  const model::App& app = draft.model.app;
  Entries settings = write_launch_settings(language, app);
  if (!app.base_path.source().empty()) {
    settings.emplace_back("base_path", write_setting(language, app.base_path));
  }
  if (const int timeout_ms = draft.model.search.timeout_ms;
      timeout_ms != model::SearchSettings().timeout_ms) {
    settings.emplace_back("timeout_ms", std::to_string(timeout_ms));
  }
  if (app.reset_request) {
    const Formula reset = write_request(language, *app.reset_request);
    settings.emplace_back("reset", language.formula(reset.parameters, reset.body));
  }
  if (app.reset_by_restart) settings.emplace_back("reset_by_restart", language.boolean(true));
  if (has_restart(draft.subject.steps)) {
    settings.emplace_back("needs_restart", language.boolean(true));
  }
  draft.definitions.push_back(
      language.define_constant("APP", language.instance_of("App", {}, settings)));
}

bool has_restart(const model::Sequence& steps) {
  return std::ranges::count(steps, model::Step::Kind::restart, &model::Step::kind) > 0;
}

}  // namespace rook::regression
