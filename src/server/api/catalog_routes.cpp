#include "api/routes.h"
#include "bundled.h"

namespace rook::server {
namespace {

namespace fs = std::filesystem;

http::Reply describe_server(const Call& call) {
  const Settings& settings = call.services.settings;
  const auto text_of = [](const fs::path& path) { return path.string(); };
  // The rest of "command:PROGRAM" is the operator's own business.
  const auto& agent = settings.policy.agent;
  return json_reply(Value::Map{{"version", settings.version},
                               {"agent", agent ? agent->substr(0, agent->find(':')) : Value()},
                               {"sandbox", settings.policy.sandbox.value_or("auto")},
                               {"roots", list_of(call.services.roots.folders(), text_of)}});
}

http::Reply list_examples(const Call& call) {
  const auto describe = [&](const Example& example) {
    return Value::Map{{"name", example.name},
                      {"title", example.title},
                      {"description", example.description},
                      {"language", example.language},
                      {"needs", example.needs},
                      {"has_prepared_patch", !call.services.settings.policy.agent}};
  };
  return json_reply(Value::Map{{"examples", list_of(bundled_examples(), describe)}});
}

http::Reply list_repos(const Call& call) {
  const auto describe = [](const fs::path& repo) {
    return Value::Map{{"name", repo.filename().string()},
                      {"path", repo.string()},
                      {"has_model", has_model(repo)}};
  };
  return json_reply(Value::Map{{"repos", list_of(call.services.roots.find_repos(), describe)}});
}

}  // namespace

std::vector<Route> catalog_routes() {
  return {{"GET", "/api/server", describe_server},
          {"GET", "/api/examples", list_examples},
          {"GET", "/api/repos", list_repos}};
}

}  // namespace rook::server
