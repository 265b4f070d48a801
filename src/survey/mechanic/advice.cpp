#include "mechanic/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "asking.h"
#include "reading/words.h"
#include "rook/survey/pattern.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::survey {
namespace {

constexpr std::string_view prompt =
#include "embedded/mechanic.md.inc"
    ;
constexpr std::string_view schema =
#include "embedded/mechanic.schema.json.inc"
    ;
constexpr std::size_t max_tries_shown = 3;
constexpr std::size_t max_files_of_a_kind = 8;

std::string describe(const std::vector<FailedTry>& tries) {
  if (tries.empty()) return "Nothing: rook found no app that it knows.";
  std::string text;
  for (auto index = tries.size() - std::min(tries.size(), max_tries_shown); index < tries.size();
       ++index) {
    const auto& [app, failure] = tries[index];
    text += fmt::format("setup: {}\nstart: {}\nresult: {}\n{}\n\n", app.setup, app.start,
                        failure.what(), failure.hint());
  }
  return text;
}

std::vector<std::string> faults_in(const Value& answer) {
  static const Pattern path(R"(^/[\w/.-]*$)");
  static const Pattern name(R"(^[A-Za-z_]\w*$)");
  // It would come up in any folder, and so pass for the app.
  static const Pattern file_server(
      R"(http\.server|SimpleHTTPServer|http-server|npx( -y)? serve\b)");
  std::vector<std::string> faults;
  if (trim(text_at(answer, "start")).empty()) return faults;
  if (file_server.occurs_in(text_at(answer, "start"))) {
    faults.emplace_back("`start` must run the repo's own app, not a file server.");
  }
  if (!path.occurs_in(text_at(answer, "ready"))) faults.emplace_back("`ready` must be a path.");
  for (const auto& variable : list_in(answer, "env")) {
    if (!name.occurs_in(text_at(variable, "name"))) {
      faults.emplace_back("Each name in `env` must be that of an environment variable.");
    }
  }
  return faults;
}

std::vector<std::filesystem::path> files_to_show(const Survey& survey) {
  std::vector<std::filesystem::path> files;
  if (!survey.entry_point.empty()) files.emplace_back(survey.entry_point);
  for (const auto* kind : {&survey.manifests, &survey.notes, &survey.sources}) {
    for (std::size_t index = 0; index < std::min(kind->size(), max_files_of_a_kind); ++index) {
      add_once(files, std::filesystem::path((*kind)[index].name));
    }
  }
  return files;
}

}  // namespace

std::optional<Plan> ask_for_plan(const Survey& survey, const std::vector<FailedTry>& tries,
                                 agent::Agent& agent) {
  const auto answer =
      agent.ask({.role = "mechanic",
                 .prompt = agent::fill_prompt(
                     prompt, {{"files", list_for_prompt(survey)}, {"tries", describe(tries)}}),
                 .schema = *try_parse_json(schema),
                 .files = files_to_show(survey),
                 .check = faults_in});
  if (!answer || trim(text_at(*answer, "start")).empty() || !faults_in(*answer).empty()) {
    return std::nullopt;
  }
  Plan plan{.launches = {{text_at(*answer, "start")}},
            .build = text_at(*answer, "setup"),
            .ready = text_at(*answer, "ready"),
            .test = text_at(*answer, "test"),
            .image = tries.empty() ? "" : tries.front().app.image,
            .start_timeout_s = tries.empty() ? std::nullopt : tries.front().app.start_timeout_s,
            .remarks = {"An agent proposed these commands, and the app started with them."}};
  for (const auto& variable : list_in(*answer, "env")) {
    const auto name = text_at(variable, "name");
    const bool is_rooks = name == "PORT" || name.starts_with("ROOK_");
    if (!is_rooks && !plan.sets(name)) plan.env.emplace_back(name, text_at(variable, "value"));
  }
  return plan;
}

}  // namespace rook::survey
