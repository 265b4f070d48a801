#include "scout_agent.h"

#include <fmt/format.h>

#include <algorithm>

#include "asking.h"
#include "reading/words.h"
#include "rook/support/text.h"
#include "rook/survey/pattern.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::survey {
namespace {

constexpr std::string_view prompt =
#include "embedded/scout.md.inc"
    ;
constexpr std::string_view schema =
#include "embedded/scout.schema.json.inc"
    ;
constexpr std::size_t max_listed = 200;
constexpr std::size_t max_shown_files = 30;

const SourceFile* find_source(const Survey& survey, const std::string& name) {
  const auto found = std::ranges::find(survey.sources, name, &SourceFile::name);
  return found == survey.sources.end() ? nullptr : &*found;
}

bool is_mentioned(const Survey& survey, const std::string& word) {
  const auto mentions = [&](const SourceFile& file) {
    return contains(lower_ascii(file.text), lower_ascii(word));
  };
  return std::ranges::any_of(survey.manifests, mentions) ||
         std::ranges::any_of(survey.sources, mentions);
}

Route route_from(const Value& claim) {
  return {text_at(claim, "method"), text_at(claim, "path"), text_at(claim, "file"),
          number_at(claim, "first_line"), number_at(claim, "last_line")};
}

// Empty if the files bear the route out.
std::string fault_in(const Survey& survey, const Route& route) {
  static const Pattern well_formed(R"(^(GET|POST|PUT|PATCH|DELETE) /[\w/{}.:~-]*$)");
  if (!well_formed.occurs_in(route.method + " " + route.path)) return "is no method and path";
  const auto* file = find_source(survey, route.file);
  if (file == nullptr) return "is in no source file of this repo";
  const auto lines = std::ranges::count(file->text, '\n') + 1;
  if (route.first_line < 1 || route.last_line < route.first_line || route.last_line > lines) {
    return "has lines that its file does not have";
  }
  for (const auto& segment : split(route.path, '/')) {
    if (!contains(segment, "{") && !is_mentioned(survey, segment)) {
      return fmt::format("has '{}', which is nowhere in the source", segment);
    }
  }
  return "";
}

std::vector<std::string> faults_in(const Survey& survey, const Value& answer) {
  std::vector<std::string> faults;
  const auto entry_point = text_at(answer, "entry_point");
  if (!entry_point.empty() && !survey.has_file(entry_point)) {
    faults.push_back(fmt::format("The repo has no file {}.", entry_point));
  }
  for (const auto& claim : list_in(answer, "routes")) {
    const auto route = route_from(claim);
    if (const auto fault = fault_in(survey, route); !fault.empty()) {
      faults.push_back(fmt::format("{} {} {}.", route.method, route.path, fault));
    }
  }
  return faults;
}

std::string describe_findings(const Survey& survey) {
  auto text = fmt::format("language: {}\nframework: {}\nentry point: {}\nroutes:", survey.language,
                          survey.framework, survey.entry_point);
  for (std::size_t index = 0; index < std::min(survey.routes.size(), max_listed); ++index) {
    text += fmt::format("\n{} {}", survey.routes[index].method, survey.routes[index].path);
  }
  return text;
}

void adopt(Survey& survey, const Value& answer) {
  static const Pattern plain_name(R"(^[\w./ -]{3,30}$)");
  const auto entry_point = text_at(answer, "entry_point");
  if (survey.entry_point.empty() && find_source(survey, entry_point) != nullptr) {
    survey.entry_point = entry_point;
  }
  const auto framework = text_at(answer, "framework");
  if (survey.framework.empty() && plain_name.occurs_in(framework) &&
      is_mentioned(survey, framework)) {
    survey.framework = framework;
  }
  // Business logic moves up, but stays behind the routes that rook has found itself.
  const auto logic_files = list_in(answer, "logic_files");
  std::ranges::stable_partition(survey.sources, [&](const SourceFile& file) {
    return std::ranges::count(survey.routes, file.name, &Route::file) > 0 ||
           std::ranges::count(logic_files, Value(file.name)) > 0;
  });
  for (const auto& claim : list_in(answer, "routes")) {
    auto route = route_from(claim);
    if (fault_in(survey, route).empty() && survey.find_route(route.method, route.path) == nullptr) {
      survey.routes.push_back(std::move(route));
    }
  }
}

}  // namespace

void improve_survey(Survey& survey, agent::Agent& agent) {
  if (survey.sources.empty()) return;
  agent::Question question{
      .role = "scout",
      .prompt = agent::fill_prompt(
          prompt, {{"findings", describe_findings(survey)}, {"files", list_for_prompt(survey)}}),
      .schema = *try_parse_json(schema),
      .check = [&](const Value& answer) { return faults_in(survey, answer); }};
  for (std::size_t index = 0; index < std::min(survey.sources.size(), max_shown_files); ++index) {
    question.files.emplace_back(survey.sources[index].name);
  }
  if (const auto answer = agent.ask(question)) adopt(survey, *answer);
}

}  // namespace rook::survey
