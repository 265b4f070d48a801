#include <fmt/format.h>

#include "api/routes.h"
#include "bundled.h"
#include "rook/support/random.h"
#include "wire/job.h"
#include "wire/time.h"

namespace rook::server {
namespace {

Value finding_value(const FindingSummary& finding) {
  return Value::Map{{"cx_id", finding.cx_id},
                    {"rule_id", finding.rule_id},
                    {"has_test", finding.has_test},
                    {"has_patch", finding.has_patch}};
}

Value run_value(const Run& run) {
  const Value replay_of =
      Value::Map{{"run_id", or_null(run.replayed_run)}, {"cx_id", or_null(run.replayed_cx)}};
  return Value::Map{{"id", run.id},
                    {"kind", run.replayed_cx ? "replay" : "run"},
                    {"state", run.state},
                    {"name", run.folder.filename().string()},
                    {"example", or_null(run.example)},
                    {"repo", run.example ? Value() : run.folder.string()},
                    {"replay_of", run.replayed_cx ? replay_of : Value()},
                    {"created_at", run.created_at},
                    {"ended_at", or_null(run.ended_at)},
                    {"exit_code", run.exit_code},
                    {"error", run.error},
                    {"question", run.question},
                    {"counterexamples", list_of(run.findings, finding_value)}};
}

Run new_run(const Call& call) {
  return {.id = fmt::format("{:016x}", unpredictable_seed()),
          .owner = call.session.account.id,
          .created_at = iso_time(now_ms())};
}

http::Reply submit(const Call& call, const Run& run, const RunRequest& request) {
  Services& services = call.services;
  const Job job{request, services.settings.policy, run.folder, run.replayed_cx};
  services.queue.submit(run, to_value(job));
  http::Reply reply = json_reply(run_value(services.store.find(run.owner, run.id).value()), 201);
  reply.headers.emplace_back("Location", "/api/runs/" + run.id);
  return reply;
}

http::Reply start_run(const Call& call) {
  const RunRequest request = parse_run_request(call.body());
  if (request.example.has_value() == request.repo.has_value()) {
    throw Refusal(400, "a run needs either 'example' or 'repo'");
  }
  Run run = new_run(call);
  run.example = request.example;
  run.folder = request.repo ? call.services.roots.resolve(*request.repo)
                            : call.services.settings.home / "examples" / run.id /
                                  find_example(*request.example).name;
  return submit(call, run, request);
}

http::Reply start_replay(const Call& call) {
  const Run original = call.run();
  const std::string& cx_id = call.path_values.at(1);
  if (!call.services.store.counterexample(original.id, cx_id)) {
    throw Refusal(404, "this run has no such counterexample");
  }
  Run run = new_run(call);
  run.example = original.example;
  // The roots may have changed since.
  run.folder = run.example ? original.folder : call.services.roots.resolve(original.folder);
  run.replayed_run = original.id;
  run.replayed_cx = cx_id;
  return submit(call, run, {});
}

http::Reply list_runs(const Call& call) {
  constexpr int usual_limit = 50;
  constexpr int highest_limit = 200;
  const std::string asked = call.request.parameter("limit");
  const auto limit = asked.empty() ? usual_limit : parse_count("limit", asked, 1, highest_limit);
  const auto runs =
      call.services.store.list(call.session.account.id, limit, call.request.parameter("before"));
  return json_reply(Value::Map{{"runs", list_of(runs, run_value)}});
}

http::Reply show_run(const Call& call) {
  return json_reply(run_value(call.run()));
}

http::Reply cancel_run(const Call& call) {
  call.services.queue.cancel(call.run().id);
  return json_reply(run_value(call.run()), 202);
}

http::Reply answer_question(const Call& call) {
  const Run run = call.run();
  call.services.queue.answer(run.id, call.path_values.at(1), call.body());
  return {.status = 204};
}

}  // namespace

std::vector<Route> run_routes() {
  return {{"GET", "/api/runs", list_runs},
          {"POST", "/api/runs", start_run},
          {"GET", "/api/runs/*", show_run},
          {"POST", "/api/runs/*/cancel", cancel_run},
          {"POST", "/api/runs/*/questions/*", answer_question},
          {"POST", "/api/runs/*/counterexamples/*/replay", start_replay}};
}

}  // namespace rook::server
