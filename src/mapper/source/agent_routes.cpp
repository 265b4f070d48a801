#include <fmt/format.h>

#include <algorithm>

#include "rook/support/text.h"
#include "rook/survey/pattern.h"
#include "rook/value/json.h"
#include "source/sketch.h"

namespace rook::mapper::source {
namespace {

using survey::Pattern;

constexpr std::string_view prompt =
#include "embedded/routes.md.inc"
    ;
constexpr std::string_view schema =
#include "embedded/routes.schema.json.inc"
    ;

bool stands_in_source(const survey::Survey& survey, const std::string& word) {
  return std::ranges::any_of(survey.sources, [&](const SourceFile& file) {
    return file.text.find(word) != std::string::npos;
  });
}

std::string shape_of(const std::string& path) {
  static const Pattern parameter(R"(\{[^/]*\}|/$)");
  return parameter.replace_all(path + (path.ends_with('/') ? "" : "/"), "*");
}

std::string list_routes(const std::vector<RouteSketch>& routes) {
  constexpr std::size_t longest_list = 8000;
  std::string list;
  for (const RouteSketch& route : routes) {
    list += fmt::format("- {} {}", route.method, route.path);
    for (const FieldSketch& field : route.fields) {
      list += (&field == &route.fields.front() ? ": " : ", ") + field.name;
    }
    list += '\n';
  }
  return routes.empty() ? "(none)" : shorten(list, longest_list);
}

FieldSketch read_field(const Value& claim, const survey::Survey& survey) {
  FieldSketch field{.name = claim.find("name")->as_text()};
  field.schema.type = type_called(claim.find("type")->as_text());
  const Value* minimum = claim.find("minimum");
  const Value* maximum = claim.find("maximum");
  if (minimum != nullptr) field.schema.minimum = minimum->as_number();
  if (maximum != nullptr && (minimum == nullptr || maximum->as_number() > minimum->as_number())) {
    field.schema.maximum = maximum->as_number();
  }
  if (const Value* choices = claim.find("choices")) {
    std::ranges::copy_if(
        choices->as_list(), std::back_inserter(field.schema.choices),
        [&](const Value& word) { return stands_in_source(survey, word.as_text()); });
  }
  return field;
}

std::optional<RouteSketch> read_route(const Value& claim, const survey::Survey& survey) {
  static const Pattern well_formed(R"(^(/([\w-][\w.-]*|\{\w+\}))+/?$)");
  static const Pattern segment(R"(/([\w.-]+))");
  static const Pattern field_name(R"(^[A-Za-z_][\w-]*$)");
  const auto is_there = [&](const std::string& word) { return stands_in_source(survey, word); };
  RouteSketch route{claim.find("method")->as_text(), claim.find("path")->as_text(),
                    *claim.find("encoding") == "form"};
  if (!well_formed.occurs_in(route.path) ||
      !std::ranges::all_of(segment.all(route.path), is_there)) {
    return std::nullopt;
  }
  for (const Value& field : claim.find("fields")->as_list()) {
    const std::string& name = field.find("name")->as_text();
    const bool is_new = std::ranges::count(route.fields, name, &FieldSketch::name) == 0;
    if (field_name.occurs_in(name) && is_new && is_there(name)) {
      route.fields.push_back(read_field(field, survey));
    }
  }
  return route;
}

}  // namespace

void complete_with_agent(std::vector<RouteSketch>& routes, const survey::Survey& survey,
                         agent::Agent& agent) {
  agent::Question question{.role = "mapper",
                           .prompt = agent::fill_prompt(prompt, {{"routes", list_routes(routes)}}),
                           .schema = *try_parse_json(schema)};
  for (const SourceFile& file : survey.sources) {
    question.files.emplace_back(file.name);
  }
  const auto answer = agent.ask(question);
  if (!answer) return;
  for (const Value& claim : answer->find("routes")->as_list()) {
    auto route = read_route(claim, survey);
    if (!route) continue;
    const auto known = std::ranges::find_if(routes, [&](const RouteSketch& other) {
      return other.method == route->method && shape_of(other.path) == shape_of(route->path);
    });
    if (known == routes.end()) {
      routes.push_back(std::move(*route));
    } else if (known->fields.empty()) {
      known->fields = std::move(route->fields);
      known->takes_form = route->takes_form;
    }
  }
}

}  // namespace rook::mapper::source
