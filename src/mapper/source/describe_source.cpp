#include "source/describe_source.h"

#include "rook/survey/pattern.h"
#include "source/sketch.h"

namespace rook::mapper {
namespace {

using openapi::Schema;
using Place = openapi::Parameter::Place;

openapi::Operation describe(const source::RouteSketch& route, std::deque<Schema>& schemas) {
  static const survey::Pattern parameter(R"(\{([^{}/]+)\})");
  openapi::Operation operation{.method = route.method, .path = route.path};
  for (const std::string& name : parameter.all(route.path)) {
    operation.parameters.push_back(
        {.name = name, .place = Place::path, .required = true, .schema = &schemas.emplace_back()});
  }
  if (route.takes_idempotency_key) {
    operation.parameters.push_back({.name = "Idempotency-Key",
                                    .place = Place::header,
                                    .required = true,
                                    .schema = &schemas.emplace_back()});
  }
  Schema body{.type = Schema::Type::object};
  for (const source::FieldSketch& field : route.fields) {
    const Schema* schema = &schemas.emplace_back(field.schema);
    if (field.is_in_query || route.method == "GET") {
      operation.parameters.push_back({.name = field.name, .required = true, .schema = schema});
    } else {
      body.properties.push_back({field.name, schema, true});
    }
  }
  if (!body.properties.empty()) {
    const char* media_type =
        route.takes_form ? "application/x-www-form-urlencoded" : "application/json";
    operation.body = {media_type, &schemas.emplace_back(std::move(body)), true};
  }
  operation.responses.push_back({.status = "2XX"});
  return operation;
}

}  // namespace

openapi::Description describe_source(const Bench& bench) {
  if (bench.progress) bench.progress("Reading the routes in the source");
  std::vector<source::RouteSketch> routes = source::sketch_routes(bench.survey);
  if (bench.agent != nullptr) complete_with_agent(routes, bench.survey, *bench.agent);
  if (routes.empty()) {
    throw Error("found neither an API description nor any route in the source",
                "Name the description in `app.openapi`, choose an agent with --agent, or write "
                "the actions in rook/rook.yaml.");
  }
  openapi::Description description{.source = "the source",
                                   .schemas = std::make_shared<std::deque<Schema>>()};
  for (const source::RouteSketch& route : routes) {
    description.operations.push_back(describe(route, *description.schemas));
  }
  return description;
}

}  // namespace rook::mapper
