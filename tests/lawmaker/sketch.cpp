#include "lawmaker/sketch.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "common/fake_app.h"
#include "rook/model/load.h"
#include "rook/support/splitting.h"
#include "rook/support/text.h"
#include "rook/value/fields.h"
#include "rook/value/json.h"

namespace rook::lawmaker::sketch {
namespace {

constexpr const char* model_head = R"(
actors:
  user: {{count: 2, headers: {{X-Caller: "{{{{ actor._name }}}}"}}}}
  clerk: {{count: 2, headers: {{X-Caller: "{{{{ actor._name }}}}"}}}}
  admin: {{count: 1, headers: {{X-Caller: "{{{{ actor._name }}}}"}}}}
state:
  user: {{request: GET /me}}
  {0}:
    request: GET /{0}s/{{{{ {0}.id }}}}
    headers: {{X-Thing: "{{{{ {0}.id }}}}"}}
actions:
  create_{0}:
    actor: [{1}]
    request: POST /{0}s
    capture: {{{0}: {{id: response.body.id}}}}
)";

std::string action_of(const Route& route, const std::string& type) {
  if (route.name == "list") {
    return fmt::format("  list: {{actor: user, request: {}}}\n", route.request);
  }
  const std::string id = "{{ " + type + ".id }}";
  std::string text = fmt::format(
      "  {0}:\n    actor: [{1}]\n    request: {2}\n"
      "    requires: {{{3}: {{type: {3}, owner: {4}}}{5}}}\n"
      "    headers:\n      X-Route: {0}\n      X-Thing: '{6}'\n",
      route.name, route.roles, replace_all(route.request, "{id}", id), type,
      route.is_for_owner ? "self" : "any", route.has_target ? ", target: " + type : "", id);
  if (route.has_target) text += "      X-Target: '{{ target.id }}'\n";
  if (!route.amount.empty()) {
    text += fmt::format("      X-Amount: '{{{{ params.{} }}}}'\n", route.amount);
    text += fmt::format("    params: {{{}: {{int: [2, 30], edges: [-1]}}}}\n", route.amount);
  }
  if (route.makes_receipt) text += "    capture: {receipt: {id: response.body.id}}\n";
  return text;
}

std::string model_of(const App& app) {
  std::string text = fmt::format(model_head, app.type, app.makers);
  for (const Route& route : app.routes) {
    text += action_of(route, app.type);
  }
  return text;
}

std::string source_of(const App& app) {
  std::string text = fmt::format("{0}\ndef create_{1}(body, user):\n  return insert(body)\n",
                                 app.helpers, app.type);
  for (const Route& route : app.routes) {
    text += fmt::format("\ndef {}({}, target, amount, user):\n", route.name, app.type);
    for (const std::string_view line : lines_of(route.code)) {
      text += fmt::format("  {}\n", line);
    }
  }
  return text;
}

std::string description_of(const App& app) {
  Value paths = Value::Map();
  for (const Route& route : app.routes) {
    Value::Map responses{{"200", Value::Map{{"description", "Done"}}}};
    if (!route.forbidden.empty()) {
      responses.emplace_back("403", Value::Map{{"description", route.forbidden}});
    }
    const std::size_t space = route.request.find(' ');
    const std::string path = route.request.substr(space + 1);
    Value::Map operations = map_in(paths, path);
    operations.emplace_back(lower_ascii(route.request.substr(0, space)),
                            Value::Map{{"summary", route.summary}, {"responses", responses}});
    paths = with_field(without_field(paths, path), path, operations);
  }
  return fmt::format(R"({{"openapi": "3.0.3", "info": {{"title": "App", "description": "{}"}},
      "components": {{"securitySchemes": {{"bearer": {{"type": "http", "scheme": "bearer"}}}}}},
      "security": [{{"bearer": []}}], "paths": {}}})",
                     app.introduction, to_json(paths));
}

class Server : public test::FakeApp {
 public:
  explicit Server(App app) : app_(std::move(app)) {}

 private:
  std::vector<http::Response> answer_together(std::span<const http::Request> requests) override {
    std::vector<http::Response> responses;
    for (const http::Request& request : requests) {
      responses.push_back(answer(request));
    }
    return responses;
  }

  http::Response answer(const http::Request& request) {
    std::map<std::string, std::string> headers(request.headers.begin(), request.headers.end());
    const auto number = [&](const char* name) {
      return headers.contains(name) ? std::stoi(headers[name]) : 0;
    };
    Thing& caller = callers_[headers["X-Caller"]];
    caller.owner = headers["X-Caller"];
    if (request.target == "/me") return show(caller, 0);
    if (!headers.contains("X-Thing")) {
      if (request.method == "GET") return {.status = 200, .body = "[]"};
      things_.emplace_back(app_.fresh).owner = caller.owner;
      return show(things_.back(), things_.size() - 1);
    }
    const auto id = static_cast<std::size_t>(number("X-Thing"));
    Thing& thing = things_.at(id);
    const auto route = std::ranges::find(app_.routes, headers["X-Route"], &Route::name);
    if (route == app_.routes.end()) {
      return thing.gone ? http::Response{.status = 404} : show(thing, id);
    }
    Thing& target = things_.at(static_cast<std::size_t>(number("X-Target")));
    return {.status = route->serve({caller, thing, target, number("X-Amount")}),
            .body = fmt::format(R"({{"id": {}}})", ++replies_)};
  }

  static http::Response show(const Thing& thing, std::size_t id) {
    Value::Map body{{"id", id}, {"status", thing.status}};
    body.insert(body.end(), thing.numbers.begin(), thing.numbers.end());
    body.insert(body.end(), thing.flags.begin(), thing.flags.end());
    return {.status = 200, .body = to_json(body)};
  }

  App app_;
  std::deque<Thing> things_;
  std::map<std::string, Thing> callers_;
  int replies_ = 0;
};

}  // namespace

std::vector<Proposal> proposals_for(const App& app) {
  const model::Model model = model::parse_model({"rook.yaml", model_of(app)});
  engine::Context context(model, {}, false);
  engine::Target target(std::make_unique<Server>(app));
  const auto traffic =
      search::record(context, target, {.seed = 1, .sequences = 40, .seconds = 600});
  const survey::Survey survey{.sources = {{"app.py", source_of(app)}}};
  const auto description = openapi::parse_description({"openapi.json", description_of(app)});
  return propose_rules({model, survey, &description, traffic});
}

Serve sets_status(const std::string& status) {
  return [status](Call call) {
    call.thing.status = status;
    return 200;
  };
}

Serve if_owner(const Serve& serve) {
  return [serve](Call call) { return call.is_by_owner() ? serve(call) : 403; };
}

Serve unless_status(const std::string& status, const Serve& serve) {
  return [status, serve](Call call) { return call.thing.status == status ? 409 : serve(call); };
}

int shows(Call call) {
  return call.thing.gone ? 404 : 200;
}

int deletes(Call call) {
  return std::exchange(call.thing.gone, true) ? 404 : 200;
}

int takes_amount(Call call) {
  if (call.amount <= 0) return 422;
  call.thing.balance() -= call.amount;
  return 200;
}

int takes_what_there_is(Call call) {
  return call.amount > call.thing.balance() ? 409 : takes_amount(call);
}

}  // namespace rook::lawmaker::sketch
