#include "wire/job.h"

namespace rook::server {
namespace {

pipeline::SearchOptions parse_search(const Fields& fields) {
  constexpr int most_seconds = 1'000'000'000;
  constexpr int most_workers = 64;
  pipeline::SearchOptions search;
  search.seed = fields.integer("seed");
  search.sequences = fields.integer("sequences", 1);
  search.seconds = fields.positive_number("seconds", most_seconds);
  search.workers = fields.integer("workers", 1, most_workers);
  search.rule_ids = fields.texts("rules");
  const Fields shard = fields.object("shard");
  shard.refuse_all_but({"number", "count"});
  const std::int64_t count = shard.integer("count", 1, INT32_MAX).value_or(1);
  search.shard = {static_cast<int>(shard.integer("number", 1, count).value_or(1)),
                  static_cast<int>(count)};
  return search;
}

}  // namespace

Value to_value(const RunRequest& request) {
  const pipeline::SearchOptions& search = request.search;
  return Value::Map{
      {"example", or_null(request.example)},
      {"repo", or_null(request.repo)},
      {"auto", request.approves_by_itself},
      {"unattended", request.is_unattended},
      {"propose", request.proposes},
      {"no_fix", request.stops_at_diagnosis},
      {"seed", or_null(search.seed)},
      {"sequences", or_null(search.sequences)},
      {"seconds", search.seconds ? seconds_value(std::max(*search.seconds, 0.001)) : Value()},
      {"workers", or_null(search.workers)},
      {"rules", texts_value(search.rule_ids)},
      {"shard", Value::Map{{"number", search.shard.number}, {"count", search.shard.count}}},
      {"terminal", Value::Map{{"colour", request.has_colour}, {"live", request.is_live}}}};
}

RunRequest parse_run_request(const Fields& fields) {
  fields.refuse_all_but({"example", "repo", "auto", "unattended", "propose", "no_fix", "seed",
                         "sequences", "seconds", "workers", "rules", "shard", "terminal"});
  const Fields terminal = fields.object("terminal");
  return {.example = fields.optional_text("example"),
          .repo = fields.optional_text("repo"),
          .search = parse_search(fields),
          .proposes = fields.flag("propose"),
          .approves_by_itself = fields.flag("auto"),
          .is_unattended = fields.flag("unattended"),
          .stops_at_diagnosis = fields.flag("no_fix"),
          .has_colour = terminal.flag("colour"),
          .is_live = terminal.flag("live")};
}

Value to_value(const Job& job) {
  return Value::Map{{"request", to_value(job.request)},
                    {"sandbox", or_null(job.policy.sandbox)},
                    {"agent", or_null(job.policy.agent)},
                    {"allows_untested", job.policy.allows_untested},
                    {"opens_pull_requests", job.policy.opens_pull_requests},
                    {"folder", job.folder.string()},
                    {"replayed_cx", or_null(job.replayed_cx)}};
}

Job parse_job(const Fields& fields) {
  return {.request = parse_run_request(fields.object("request")),
          .policy = {.sandbox = fields.optional_text("sandbox"),
                     .agent = fields.optional_text("agent"),
                     .allows_untested = fields.flag("allows_untested"),
                     .opens_pull_requests = fields.flag("opens_pull_requests")},
          .folder = fields.text("folder"),
          .replayed_cx = fields.optional_text("replayed_cx")};
}

}  // namespace rook::server
