#include "questions.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <map>

#include "rook/report/understanding.h"
#include "rook/support/interrupt.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

using Choice = pipeline::RuleAnswer::Choice;
using report::Tone;

// By polling, since Ctrl-C only sets a flag.
std::optional<std::string> read_line() {
  constexpr int poll_period_ms = 50;
  std::string line;
  while (true) {
    throw_if_interrupted();
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, poll_period_ms) <= 0) continue;
    char symbol = 0;
    if (read(STDIN_FILENO, &symbol, 1) <= 0) return std::nullopt;
    if (symbol == '\n') break;
    if (symbol != ' ' || !line.empty()) line += symbol;
  }
  return to_valid_utf8(line.substr(0, line.find_last_not_of(" \t\r") + 1));
}

}  // namespace

std::optional<std::string> Questions::ask(const std::string& prompt) {
  terminal_.say(terminal_.style()(Tone::strong, prompt) + " ");
  auto line = read_line();
  if (!line) terminal_.say("\n");
  return line;
}

bool Questions::ask_yes_or_no(const std::string& question, bool suggests_yes) {
  while (const auto line = ask(question + (suggests_yes ? " [Y/n]" : " [y/N]"))) {
    const std::string answer = lower_ascii(*line);
    if (answer.empty()) return suggests_yes;
    if (answer == "y" || answer == "yes") return true;
    if (answer == "n" || answer == "no") return false;
  }
  return false;
}

bool Questions::allows_no_sandbox(const std::vector<std::string>& reasons) {
  const report::Style& style = terminal_.style();
  terminal_.say(style(Tone::warning, "\nThere is no sandbox here.") + "\n");
  for (const std::string& reason : reasons) {
    terminal_.say(fmt::format("  {}\n", style(Tone::plain, reason)));
  }
  terminal_.say("Without one, this repo's code can read your files and do all that you can.\n");
  return ask_yes_or_no("Run it anyway?", false);
}

bool Questions::confirms(const pipeline::Confirmation& confirmation) {
  return ask_yes_or_no(confirmation.question, confirmation.suggests_yes);
}

std::string Questions::choose_agent(const std::vector<agent::Offer>& offers) {
  terminal_.say("An agent can improve on rook's own proposals. It is sent parts of this repo.\n");
  for (std::size_t at = 0; at < offers.size(); ++at) {
    terminal_.say(fmt::format("  {}. {}: {}\n", at + 1, printable(offers[at].name),
                              printable(offers[at].description)));
  }
  while (true) {
    const std::string answer = ask("Which one? [Enter for none]").value_or("");
    if (answer.empty() || answer == "none") return "none";
    for (std::size_t at = 0; at < offers.size(); ++at) {
      if (answer == offers[at].name || answer == std::to_string(at + 1)) return offers[at].name;
    }
  }
}

model::DraftRule Questions::edit(model::DraftRule rule) {
  terminal_.say("Type a new value, or Enter to keep the old one.\n");
  const auto change = [&](const char* prompt, std::string& value) {
    const std::string answer = ask(prompt).value_or("");
    if (!answer.empty()) value = answer;
  };
  change("  text:", rule.text);
  change("  when (true for always):", rule.when);
  if (rule.when == "true") rule.when.clear();
  if (rule.kind != model::RuleKind::builtin) change("  check:", rule.check);
  return rule;
}

pipeline::RuleAnswer Questions::review(const pipeline::RuleQuestion& question) {
  static const std::map<std::string, Choice> choices{
      {"a", Choice::approve},        {"approve", Choice::approve},
      {"y", Choice::approve},        {"yes", Choice::approve},
      {"r", Choice::reject},         {"reject", Choice::reject},
      {"n", Choice::reject},         {"no", Choice::reject},
      {"e", Choice::edit},           {"edit", Choice::edit},
      {"s", Choice::leave_proposed}, {"skip", Choice::leave_proposed},
      {"d", Choice::decide_the_rest}};
  const report::Style& style = terminal_.style();
  if (!question.objection_to_edit.empty()) {
    terminal_.say(
        report::render_notice("the edit is not taken, as " + question.objection_to_edit, style));
  }
  terminal_.say(report::render_question(question, style));
  const bool is_sound = question.verdict.needs_no_person();
  const std::string prompt =
      fmt::format("[a]pprove, [r]eject, [e]dit, [s]kip, or [d]efaults for the rest? [{}]",
                  is_sound ? "a" : "s");
  while (const auto answer = ask(prompt)) {
    if (answer->empty()) return {is_sound ? Choice::approve : Choice::leave_proposed};
    const auto found = choices.find(lower_ascii(*answer));
    if (found == choices.end()) continue;
    if (found->second != Choice::edit) return {found->second};
    return {Choice::edit, edit(question.verdict.proposal.rule)};
  }
  return {Choice::leave_proposed};
}

}  // namespace rook::cli
