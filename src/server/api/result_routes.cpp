#include "api/event_stream.h"
#include "rook/http/url.h"

namespace rook::server {
namespace {

http::Reply show_report(const Call& call) {
  const auto report = call.services.store.report(call.run().id);
  if (!report) throw Refusal(404, "this run has no report");
  return json_reply(*report);
}

http::Reply list_counterexamples(const Call& call) {
  const Run run = call.run();
  const auto load = [&](const FindingSummary& finding) {
    return call.services.store.counterexample(run.id, finding.cx_id).value();
  };
  return json_reply(Value::Map{{"counterexamples", list_of(run.findings, load)}});
}

http::Reply show_counterexample(const Call& call) {
  const auto found = call.services.store.counterexample(call.run().id, call.path_values.at(1));
  if (!found) throw Refusal(404, "this run has no such counterexample");
  return json_reply(*found);
}

http::Reply download(const Call& call) {
  const std::string kind = call.request.path.substr(call.request.path.rfind('/') + 1);
  const auto file = call.services.store.file(call.run().id, call.path_values.at(1), kind);
  if (!file) throw Refusal(404, "this run has no " + kind + " for that counterexample");
  return {.content_type = "text/plain; charset=utf-8",
          .body = file->content,
          .headers = {{"Content-Disposition",
                       "attachment; filename=\"" + http::percent_encode(file->name) + "\""}}};
}

}  // namespace

std::vector<Route> result_routes() {
  return {{"GET", "/api/runs/*/events", watch_run},
          {"GET", "/api/runs/*/report", show_report},
          {"GET", "/api/runs/*/counterexamples", list_counterexamples},
          {"GET", "/api/runs/*/counterexamples/*", show_counterexample},
          {"GET", "/api/runs/*/counterexamples/*/test", download},
          {"GET", "/api/runs/*/counterexamples/*/helper", download},
          {"GET", "/api/runs/*/counterexamples/*/patch", download}};
}

}  // namespace rook::server
