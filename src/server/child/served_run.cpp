#include <fcntl.h>
#include <sys/stat.h>

#include "bundled.h"
#include "child/relay.h"
#include "rook/app/piles.h"
#include "rook/app/workspace.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/files.h"
#include "rook/support/platform.h"

namespace rook::server {
namespace {

Descriptor take_channel() {
  struct stat status {};
  if (::fstat(platform::spawned_channel, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    throw Error("served-run is only for `rook serve` to start");
  }
  ::fcntl(platform::spawned_channel, F_SETFD, FD_CLOEXEC);
  return Descriptor(platform::spawned_channel);
}

// Somebody is waiting to see what rook does. The budget is in sequences, so that a slow machine
// finds an example's bugs too.
void keep_short(pipeline::RunOptions& options) {
  constexpr std::int64_t search_sequences = 500;
  constexpr std::int64_t check_sequences = 300;
  constexpr int most_seconds = 90;
  pipeline::SearchOptions& search = options.search;
  if (!search.sequences && !search.seconds) search.sequences = search_sequences;
  if (!search.seconds) search.seconds = most_seconds;
  options.fix.sequences = std::min(check_sequences, search.sequences.value_or(check_sequences));
}

void use_prepared_patch(const Example& example, const Job& job, pipeline::FixOptions& fix) {
  fix.patch_rule = example.patched_rule;
  fix.patch = job.folder.parent_path() / "prepared.patch";
  write_file(*fix.patch, prepared_patch(example));
}

pipeline::RunOptions options_of(const Job& job) {
  const RunRequest& request = job.request;
  pipeline::RunOptions options;
  options.search = request.search;
  options.propose = request.proposes;
  options.approves_by_itself = request.approves_by_itself;
  options.agent = job.policy.agent.value_or("none");
  options.fix.stops_at_diagnosis = request.stops_at_diagnosis;
  options.fix.allows_untested = job.policy.allows_untested;
  options.fix.opens_pull_request = job.policy.opens_pull_requests && !request.example;
  return options;
}

pipeline::ExitCode work(const Job& job, Relay& relay) {
  const pipeline::ProjectOptions project{.repo = job.folder, .sandbox = job.policy.sandbox};
  if (job.replayed_cx) {
    if (std::error_code ignored; !std::filesystem::exists(job.folder, ignored)) {
      throw Error("the folder that this run worked on has been removed", "Start a new run.");
    }
    return pipeline::replay(project, {.counterexample = job.replayed_cx}, relay.face());
  }
  pipeline::RunOptions options = options_of(job);
  if (job.request.example) {
    const Example& example = find_example(*job.request.example);
    app::trim(app::Pile::examples, app::rook_home());
    unpack(example, job.folder);
    keep_short(options);
    if (!job.policy.agent && !job.request.stops_at_diagnosis) {
      use_prepared_patch(example, job, options.fix);
    }
  }
  const pipeline::RunOutcome outcome = pipeline::run(project, options, relay.face());
  relay.conclude(outcome);
  return outcome.exit_code();
}

}  // namespace

int do_served_run() {
  Channel channel(take_channel());
  platform::name_this_process("rook");
  platform::die_with_parent();
  // The job comes only in answer to this, so a server that died before now is noticed too.
  channel.send(Value::Map{{"type", "ready"}});
  const auto order = channel.receive(std::chrono::minutes(1));
  if (!order) throw Error("the server sent no job");

  const Job job = parse_job(*order);
  Relay relay(channel, job);
  try {
    relay.end(work(job, relay));
  } catch (const Error& error) {
    relay.fail(error);
  } catch (const Interrupted&) {
    relay.fail(Error("interrupted"));
  } catch (const std::exception& error) {
    relay.fail(Error(std::string("unexpected failure: ") + error.what()));
  }
  return 0;
}

}  // namespace rook::server
