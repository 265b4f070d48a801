#include "child/relay.h"

#include "rook/pipeline/pipeline.h"
#include "rook/report/report.h"
#include "rook/report/understanding.h"
#include "rook/support/files.h"
#include "rook/support/shell_word.h"
#include "rook/support/text.h"
#include "rook/support/tokens.h"
#include "rook/value/json.h"
#include "wire/events.h"
#include "wire/questions.h"

namespace rook::server {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

report::Invocation invocation_of(const Job& job) {
  return {.repo = shell_word(job.folder.string()),
          .app_flags = job.policy.sandbox ? " --sandbox " + *job.policy.sandbox : ""};
}

}  // namespace

Relay::Relay(Channel& channel, const Job& job)
    : channel_(channel),
      job_(job),
      style_(job.request.has_colour),
      invocation_(invocation_of(job)),
      narrator_(style_, job.request.is_live, invocation_) {}

pipeline::Face Relay::face() {
  const bool may_ask = !job_.request.approves_by_itself && !job_.request.is_unattended;
  return {[this](const pipeline::Event& event) { tell(event); }, may_ask ? this : nullptr};
}

void Relay::tell(const pipeline::Event& event) {
  report::Narration narration = narrator_.tell(event);
  if (adds_little(event, narration)) return;
  last_kind_ = event.index();
  last_status_ = narration.status;
  last_sent_ = Clock::now();

  if (std::holds_alternative<pipeline::SearchStarted>(event) &&
      !std::exchange(has_sent_model_, true)) {
    send(model_event_fields(pipeline::load_project_model({.repo = job_.folder})), {});
  }
  send_files(event);
  Value::Map fields = event_fields(event);
  if (std::holds_alternative<pipeline::PatchProposed>(event)) {
    // With no agent, a patch can only be an example's own.
    const bool is_prepared = !job_.policy.agent;
    fields.emplace_back("prepared", is_prepared);
    const char* label = "this patch was prepared for the example; no agent wrote it";
    if (is_prepared) narration.lines.insert(0, report::render_notice(label, style_));
  }
  send(std::move(fields), narration);
}

// Every event is stored, and goes to every watcher, so mere signs of life are thinned out.
bool Relay::adds_little(const pipeline::Event& event, const report::Narration& narration) const {
  if (event.index() != last_kind_ || !narration.lines.empty() || narration.status.empty()) {
    return false;
  }
  const auto silence = Clock::now() - last_sent_;
  if (const auto* progress = std::get_if<pipeline::SearchProgress>(&event)) {
    return silence < (progress->effort.seconds < 60 ? 200ms : 2000ms);
  }
  return narration.status == last_status_ && silence < 2s;
}

void Relay::send(Value::Map event, const report::Narration& narration, const std::string& errors) {
  Value::Map words{{"lines", narration.lines}, {"status", narration.status}};
  if (!errors.empty()) words.emplace_back("errors", errors);
  if (!errors.empty() || !narration.lines.empty() || !narration.status.empty()) {
    event.emplace_back("narration", std::move(words));
  }
  channel_.send(std::move(event));
}

void Relay::send_files(const pipeline::Event& event) const {
  if (const auto* ended = std::get_if<pipeline::FixEnded>(&event); ended && ended->fix.patch_file) {
    // The run's owner may not be the operator.
    const pipeline::Fix& fix = ended->fix;
    if (!fix.patch_holds_secret()) send_file(fix.cx_id, "patch", *fix.patch_file);
  }
  const auto* found = std::get_if<pipeline::Found>(&event);
  if (found == nullptr || !found->finding.test) return;
  const std::string& cx_id = found->finding.counterexample.id;
  const fs::path& test = found->finding.test->file;
  send_file(cx_id, "test", test);
  send_file(cx_id, "helper", test.parent_path() / ("rook_helper" + test.extension().string()));
}

void Relay::send_file(const std::string& cx_id, const char* kind, const fs::path& file) const {
  std::error_code error;
  // A link that came with the repo could lead to any file of the operator's.
  if (!fs::is_regular_file(fs::symlink_status(file, error))) return;
  channel_.send(Value::Map{{"type", "file"},
                           {"cx_id", cx_id},
                           {"kind", kind},
                           {"name", file.filename().string()},
                           {"base64", to_base64url(read_file(file))}});
}

void Relay::conclude(const pipeline::RunOutcome& outcome) {
  const std::string summary = report::render_summary(outcome, style_);
  std::string errors;
  for (const pipeline::Problem& problem : outcome.problems) {
    errors += report::render_problem(problem, style_);
  }
  const std::string json = report::render_json(report::make_report(outcome, job_.folder));
  const Value report = parse_json({"report.json", to_valid_utf8(json)});
  send({{"type", "concluded"}, {"report", report}}, {summary.empty() ? "" : "\n" + summary},
       errors);
  verdict_ = report::render_verdict(outcome, invocation_, style_);
}

void Relay::end(pipeline::ExitCode code) {
  send({{"type", "ended"}, {"exit_code", static_cast<int>(code)}, {"error", Value()}}, {verdict_});
}

void Relay::fail(const Error& error) {
  const bool is_rendered = dynamic_cast<const SourceError*>(&error) != nullptr;
  send({{"type", "ended"},
        {"exit_code", static_cast<int>(pipeline::ExitCode::proves_nothing)},
        {"error", problem_value(error)}},
       {},
       is_rendered ? error.what() + std::string("\n")
                   : report::render_problem({error.what(), error.hint()}, style_));
}

Fields Relay::await_answer(const Value& question) {
  send({{"type", "question"}, {"question", question}}, {});
  while (true) {
    if (auto answer = channel_.receive(50ms)) return std::move(*answer);
    if (interrupted() || channel_.is_closed()) throw Interrupted{};
  }
}

pipeline::RuleAnswer Relay::review(const pipeline::RuleQuestion& question) {
  return parse_rule_answer(await_answer(question_value(++questions_, question)),
                           question.verdict.proposal.rule);
}

bool Relay::confirms(const pipeline::Confirmation& confirmation) {
  // A pull request is opened with the operator's token.
  if (confirmation.kind == pipeline::Confirmation::Kind::pull_request) {
    return job_.policy.opens_pull_requests;
  }
  return parse_confirmation(await_answer(question_value(++questions_, confirmation)));
}

}  // namespace rook::server
