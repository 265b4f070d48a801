#include "rook/report/narrator.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "rook/report/fixing.h"
#include "rook/report/understanding.h"
#include "rook/support/text.h"

namespace rook::report {
namespace {

using Phase = pipeline::AppPreparing::Phase;

std::string first_line(const std::string& command) {
  const auto end = command.find('\n');
  const bool has_more = end != std::string::npos && end + 1 < command.size();
  return shorten(command.substr(0, end) + (has_more ? " …" : ""), 100);
}

}  // namespace

Narration Narrator::tell(const pipeline::Event& event) {
  return std::visit([this](const auto& typed) { return this->describe(typed); }, event);
}

Narration Narrator::describe(const pipeline::StepStarted& event) {
  constexpr std::array titles{"Understand", "Rules", "Search", "Shrink", "Fix", "Ship"};
  if (!shows_status_ || furthest_step_ >= event.step) return {};
  furthest_step_ = event.step;
  const auto index = static_cast<std::size_t>(event.step);
  return {fmt::format("\n{} {}\n", style_(Tone::accent, fmt::format("{}/6", index + 1)),
                      style_(Tone::strong, titles[index]))};
}

Narration Narrator::describe(const pipeline::Working& event) {
  return {.status = event.text};
}

Narration Narrator::describe(const pipeline::Scouted& event) const {
  return {render_survey(event.survey, style_) + "\n"};
}

Narration Narrator::describe(const pipeline::AppPreparing& event) const {
  if (event.phase == Phase::copying) return {.status = "Copying the repo to a workspace"};
  const char* doing = event.phase == Phase::setting_up ? "Setting up" : "Starting";
  return {fmt::format("{}: {}\n", doing, style_(Tone::faint, first_line(event.command)))};
}

Narration Narrator::describe(const pipeline::AppReady& event) const {
  const std::string sandbox = event.sandbox == app::Sandbox::Kind::none
                                  ? style_(Tone::warning, "with no sandbox")
                                  : fmt::format("in the {} sandbox", to_string(event.sandbox));
  return {fmt::format("The app is ready at {} after {:.1f} s, {}\n", event.url, event.seconds,
                      sandbox)};
}

Narration Narrator::describe(const pipeline::Mapped& event) const {
  return {render_mapping(event, style_) + "\n"};
}

Narration Narrator::describe(const pipeline::RulesHeard& event) const {
  return {render_objections(event.verdicts, style_)};
}

Narration Narrator::describe(const pipeline::RulesSaved& event) const {
  return {render_saved_rules(event, style_)};
}

Narration Narrator::describe(const pipeline::AgentUsed& event) {
  return {fmt::format("Agent: {}. What was sent and received is in {}\n", printable(event.cost),
                      printable(event.transcript.string()))};
}

Narration Narrator::describe(const pipeline::SearchStarted& event) {
  return {fmt::format(
      "Searching {} with seed {}, for up to {} or {:g} s\n", counted(event.rules, "rule"),
      event.seed, counted(static_cast<std::size_t>(event.sequences), "sequence"), event.seconds)};
}

Narration Narrator::describe(const pipeline::SearchProgress& event) {
  constexpr double plain_period_seconds = 10;
  const auto [sequences, requests, seconds] = event.effort;
  const auto rate =
      static_cast<std::size_t>(static_cast<double>(requests) / std::max(seconds, 0.001));
  const std::string status =
      fmt::format("{:.0f} s · {} · {} requests/s · {} holding, {} broken", seconds,
                  counted(sequences, "sequence"), with_thousands(rate),
                  counted(event.rules_holding, "rule"), event.rules_broken);
  if (shows_status_ || seconds < last_plain_progress_ + plain_period_seconds) {
    return {.status = status};
  }
  last_plain_progress_ = seconds;
  return {status + "\n", status};
}

Narration Narrator::describe(const pipeline::Shrinking& event) {
  const std::string status =
      fmt::format("Shrinking a break of {}: {}", event.rule_id, counted(event.steps, "step"));
  const bool is_first = std::exchange(shrinking_rule_, event.rule_id) != event.rule_id;
  return {is_first && !shows_status_ ? printable(status) + "\n" : "", status};
}

Narration Narrator::describe(const pipeline::Found& event) const {
  return {render_finding(event.finding, style_)};
}

Narration Narrator::describe(const pipeline::Replaying& event) {
  return {.status = "Replaying " + event.stored.id};
}

Narration Narrator::describe(const pipeline::Replayed& event) const {
  return {render_replay(event.stored, event.replay, style_) + "\n"};
}

Narration Narrator::describe(const pipeline::Diagnosed& event) const {
  return {render_diagnosis(event, style_)};
}

Narration Narrator::describe(const pipeline::PatchProposed& event) const {
  return {"\n" + render_diff(event.diff, style_) + "\n"};
}

Narration Narrator::describe(const pipeline::PatchRefused& event) const {
  return {render_refusal(event.reasons, style_)};
}

Narration Narrator::describe(const pipeline::Checked& event) const {
  return {render_check(event.check, style_)};
}

Narration Narrator::describe(const pipeline::FixEnded& event) {
  // What keeps rook from fixing one finding mostly holds for all.
  const bool is_untried = event.fix.verdict == pipeline::Fix::Verdict::not_tried;
  if (is_untried && std::exchange(why_untried_, event.fix.reason) == event.fix.reason) return {};
  return {render_fix(event.fix, invocation_, style_)};
}

Narration Narrator::describe(const pipeline::Notice& event) const {
  return {render_notice(event.text, style_)};
}

}  // namespace rook::report
