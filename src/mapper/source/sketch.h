#pragma once

#include <string>
#include <vector>

#include "rook/agent/agent.h"
#include "rook/openapi/description.h"
#include "rook/survey/survey.h"

namespace rook::mapper::source {

struct FieldSketch {
  std::string name;
  openapi::Schema schema;  // It points to no other.
  bool is_in_query = false;
};

// What the source tells of one operation.
struct RouteSketch {
  std::string method;
  std::string path;
  bool takes_form = false;
  bool takes_idempotency_key = false;
  std::vector<FieldSketch> fields;
};

// The survey's routes, with the fields that their handlers read.
std::vector<RouteSketch> sketch_routes(const survey::Survey& survey);

// Adds the routes and the bodies that the agent finds and the sketches lack, as far as their words
// do stand in the source.
void complete_with_agent(std::vector<RouteSketch>& routes, const survey::Survey& survey,
                         agent::Agent& agent);

// "integer" for `int`, `Long`, `IntegerField`, `parseInt` and so on.
openapi::Schema::Type type_called(const std::string& word);

}  // namespace rook::mapper::source
