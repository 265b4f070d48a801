#include "write/outline.h"

#include <fmt/format.h>

#include "words.h"
#include "write/yaml_text.h"

namespace rook::model::write {
namespace {

// A map that leaves out what is empty.
class Fields {
 public:
  void add(const char* key, const Value& value) {
    const bool is_empty = (value.is_text() && value.as_text().empty()) ||
                          (value.is_list() && value.as_list().empty()) ||
                          (value.is_map() && value.as_map().empty());
    if (!is_empty) map.emplace_back(key, value);
  }

  Value::Map map;
};

Value map_of(const Named<std::string>& pairs) {
  return Value::Map(pairs.begin(), pairs.end());
}

Value list_of(const std::vector<std::string>& texts) {
  return Value::List(texts.begin(), texts.end());
}

Value one_or_list(const std::vector<std::string>& names) {
  return names.size() == 1 ? Value(names.front()) : list_of(names);
}

void add_request(Fields& fields, const DraftRequest& request) {
  fields.add("request", request.method + " " + request.target);
  fields.add("query", request.query);
  fields.add("headers", map_of(request.headers));
  if (request.json) fields.map.emplace_back("json", *request.json);
  fields.add("form", request.form);
  fields.add("multipart", request.multipart);
  if (request.body) fields.map.emplace_back("body", *request.body);
  fields.add("ok", request.ok);
}

std::vector<Part> parts_of(const DraftApp& app) {
  Fields fields;
  fields.add("setup", app.setup);
  fields.add("start", app.start);
  fields.add("stop", app.stop);
  fields.add("ready", literal_template(app.ready));
  if (app.start_timeout_s) fields.add("start_timeout_s", *app.start_timeout_s);
  fields.add("test", app.test);
  fields.add("image", literal_template(app.image));
  fields.add("env", map_of(app.env));
  fields.add("openapi", literal_template(app.openapi));
  fields.add("base_path", literal_template(app.base_path));
  fields.add("reset", app.reset);
  std::vector<Part> parts;
  for (auto& [key, value] : fields.map) {
    parts.push_back({std::move(key), std::move(value)});
  }
  return parts;
}

Part part_of(const DraftRole& role) {
  Value::List setup;
  for (const DraftSetup& step : role.setup) {
    Fields fields;
    add_request(fields, step.request);
    fields.add("capture", map_of(step.capture));
    setup.emplace_back(fields.map);
  }
  Fields fields;
  if (role.count != 1) fields.add("count", role.count);
  if (role.shared) fields.add("shared", true);
  fields.add("setup", setup);
  fields.add("headers", map_of(role.headers));
  return {role.name, fields.map, role.comment};
}

Value value_of(const DraftRequirement& requirement) {
  Fields fields;
  fields.add("type", requirement.type);
  if (requirement.owner != Requirement::Owner::any) {
    fields.add("owner", std::string(owner_words[static_cast<std::size_t>(requirement.owner)]));
  }
  fields.add("where", requirement.where);
  return fields.map.size() == 1 ? Value(requirement.type) : Value(fields.map);
}

Value value_of(const Param& param) {
  const Value range = Value::List{param.low, param.high};
  Fields fields;
  if (param.kind == Param::Kind::integer) fields.add("int", range);
  if (param.kind == Param::Kind::text) fields.add("text", range);
  if (param.kind == Param::Kind::choice) fields.add("choice", param.choices);
  if (param.kind == Param::Kind::decimal) {
    fields.add("decimal", range);
    fields.add("places", param.places);
  }
  fields.add("edges", param.edges);
  return fields.map;
}

template <typename Item>
Value by_name(const std::vector<Item>& items) {
  Value::Map map;
  for (const Item& item : items) {
    map.emplace_back(item.name, value_of(item));
  }
  return map;
}

Part part_of(const DraftAction& action) {
  Value::Map captures;
  for (const DraftCapture& capture : action.captures) {
    captures.emplace_back(capture.type, map_of(capture.fields));
  }
  Fields fields;
  fields.add("actor", one_or_list(action.roles));
  fields.add("requires", by_name(action.requirements));
  fields.add("params", by_name(action.params));
  add_request(fields, action.request);
  fields.add("capture", captures);
  if (action.weight != 1) {
    fields.add("weight", Number::parse(fmt::format("{:.3g}", action.weight)).value_or(1));
  }
  if (!action.parallel) fields.add("parallel", false);
  if (action.idempotent) fields.add("idempotent", true);
  if (action.expect_refused) fields.add("expect", "refused");
  return {action.name, fields.map, action.comment};
}

Part part_of(const DraftReader& reader) {
  Fields fields;
  fields.add("actor", reader.role);
  add_request(fields, reader.request);
  fields.add("select", reader.select);
  fields.add("fields", map_of(reader.fields));
  fields.add("ignore", list_of(reader.ignore));
  return {reader.name, fields.map, reader.comment};
}

Part part_of(const DraftRule& rule) {
  Fields fields;
  fields.add("id", rule.id);
  fields.add("text", rule.text);
  fields.add("kind", std::string(to_string(rule.kind)));
  fields.add("scope", one_or_list(rule.scope));
  fields.add("when", rule.when);
  fields.add("check", rule.check);
  if (rule.settle_ms > 0) fields.add("settle_ms", rule.settle_ms);
  fields.add("status", std::string(to_string(rule.status)));
  fields.add("evidence", list_of(rule.evidence));
  return {rule.id, fields.map, rule.comment};
}

Value value_of(const Call& call) {
  Fields fields;
  fields.add("action", call.action);
  fields.add("actor", call.actor.value_or(""));
  fields.add("params", call.params);
  fields.add("refs", map_of(call.refs));
  fields.add("captures", map_of(call.captures));
  return fields.map.size() == 1 ? Value(call.action) : Value(fields.map);
}

Value value_of(const Step& step) {
  if (step.is_fault()) {
    return Value::Map{{"fault", step.kind == Step::Kind::retry ? "retry" : "restart"}};
  }
  if (step.calls.size() == 1) return value_of(step.calls.front());
  Value::List members;
  for (const Call& call : step.calls) {
    members.push_back(value_of(call));
  }
  return Value::Map{{"parallel", members}};
}

Part part_of(const Scenario& scenario) {
  Value::List steps;
  for (const Step& step : scenario.steps) {
    steps.push_back(value_of(step));
  }
  return {scenario.name, Value::Map{{"name", scenario.name}, {"steps", steps}}};
}

template <typename Item>
std::vector<Part> parts_of(const std::vector<Item>& items) {
  std::vector<Part> parts;
  for (const Item& item : items) {
    parts.push_back(part_of(item));
  }
  return parts;
}

}  // namespace

std::vector<Section> outline(const Draft& draft) {
  using Shape = Section::Shape;
  std::vector<Part> search;
  if (!draft.faults.empty()) search.push_back({"faults", list_of(draft.faults)});
  return {
      {.key = "app",
       .shape = Shape::settings,
       .parts = parts_of(draft.app),
       .comment = draft.app.comment},
      {"actors", Shape::named, parts_of(draft.roles)},
      {"actions", Shape::named, parts_of(draft.actions)},
      {"state", Shape::named, parts_of(draft.readers)},
      {"rules", Shape::listed, parts_of(draft.rules), "id"},
      {"scenarios", Shape::listed, parts_of(draft.scenarios), "name"},
      {"search", Shape::settings, search},
  };
}

std::string lines_of(const Part& part, Section::Shape shape, std::size_t indent) {
  const std::string above = comment(part.comment, indent);
  if (shape == Section::Shape::listed) return above + item(part.value, indent);
  if (shape == Section::Shape::settings || part.value.as_map().empty()) {
    return above + entry(part.name, part.value, indent);
  }
  return above + heading(part.name, indent) + entries(part.value, indent + 2);
}

std::string lines_of(const Section& section) {
  std::string lines = comment(section.comment, 0) + heading(section.key, 0);
  for (const Part& part : section.parts) {
    lines += lines_of(part, section.shape, 2);
  }
  return lines;
}

}  // namespace rook::model::write
