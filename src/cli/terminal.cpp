#include "terminal.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "rook/report/json.h"
#include "rook/report/understanding.h"
#include "rook/support/files.h"
#include "rook/support/process.h"
#include "rook/support/text.h"

namespace rook::cli {
namespace {

using report::Tone;
using Phase = pipeline::AppPreparing::Phase;

constexpr std::string_view clear_line = "\r\x1b[K";

void write(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 10 ? size.ws_col : 80;
}

std::string as_word(const std::string& text) {
  const auto is_safe = [](unsigned char symbol) {
    return std::isalnum(symbol) != 0 ||
           std::string_view("_-./:").find(static_cast<char>(symbol)) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, is_safe) ? text : shell_quote(text);
}

std::string first_line(const std::string& command) {
  const auto end = command.find('\n');
  const bool has_more = end != std::string::npos && end + 1 < command.size();
  return shorten(command.substr(0, end) + (has_more ? " …" : ""), 100);
}

}  // namespace

report::Invocation invocation_of(const Arguments& arguments) {
  const pipeline::ProjectOptions& project = arguments.project;
  report::Invocation invocation{as_word(arguments.program), as_word(project.repo.string())};
  if (project.model) invocation.app_flags += " --model " + as_word(project.model->string());
  if (project.base_url) invocation.app_flags += " --base-url " + as_word(*project.base_url);
  if (project.sandbox) invocation.app_flags += " --sandbox " + *project.sandbox;
  return invocation;
}

void print(std::string_view text) {
  write(stdout, text);
}

void print_error(const Error& error) {
  if (dynamic_cast<const SourceError*>(&error) != nullptr) {
    write(stderr, fmt::format("{}\n", error.what()));
    return;
  }
  const auto style = report::Style::for_descriptor(STDERR_FILENO);
  write(stderr, report::render_problem({error.what(), error.hint()}, style));
}

Terminal::Terminal(const Arguments& arguments)
    : arguments_(arguments),
      is_live_(!arguments.ci && can_redraw()),
      style_(arguments.ci ? report::Style() : report::Style::for_descriptor(STDOUT_FILENO)) {}

Terminal::~Terminal() {
  say("");
}

pipeline::Face Terminal::face() {
  const bool may_ask = !arguments_.ci && !arguments_.run.approves_by_itself &&
                       isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
  const auto listener = [this](const pipeline::Event& event) {
    std::visit([this](const auto& typed) { show(typed); }, event);
  };
  return {listener, may_ask ? &questions_ : nullptr};
}

void Terminal::say(std::string_view text) {
  if (std::exchange(has_status_, false)) print(clear_line);
  if (ends_in_blank_line_ && text.starts_with('\n')) text.remove_prefix(1);
  if (text.empty()) return;
  ends_in_blank_line_ = text == "\n" || text.ends_with("\n\n");
  print(text);
}

void Terminal::set_status(const std::string& status) {
  static constexpr std::array frames{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  if (!is_live_) return;
  // A line that wraps could not be redrawn.
  print(fmt::format("{}{} {}", clear_line, style_(Tone::accent, frames[frame_++ % frames.size()]),
                    shorten(printable(status), terminal_width() - 3)));
  has_status_ = true;
}

void Terminal::show(const pipeline::Working& event) {
  set_status(event.text);
}

void Terminal::show(const pipeline::Scouted& event) {
  say(report::render_survey(event.survey, style_) + "\n");
}

void Terminal::show(const pipeline::AppPreparing& event) {
  if (event.phase == Phase::copying) {
    set_status("Copying the repo to a workspace");
    return;
  }
  const char* doing = event.phase == Phase::setting_up ? "Setting up" : "Starting";
  say(fmt::format("{}: {}\n", doing, style_(Tone::faint, first_line(event.command))));
}

void Terminal::show(const pipeline::AppReady& event) {
  const std::string sandbox = event.sandbox == app::Sandbox::Kind::none
                                  ? style_(Tone::warning, "with no sandbox")
                                  : fmt::format("in the {} sandbox", to_string(event.sandbox));
  say(fmt::format("The app is ready at {} after {:.1f} s, {}\n", event.url, event.seconds,
                  sandbox));
}

void Terminal::show(const pipeline::Mapped& event) {
  say(report::render_mapping(event, style_) + "\n");
}

void Terminal::show(const pipeline::RulesHeard& event) {
  say(report::render_objections(event.verdicts, style_));
}

void Terminal::show(const pipeline::RulesSaved& event) {
  say(report::render_saved_rules(event, style_));
}

void Terminal::show(const pipeline::AgentUsed& event) {
  say(fmt::format("Agent: {}. What was sent and received is in {}\n", printable(event.cost),
                  printable(event.transcript.string())));
}

void Terminal::show(const pipeline::SearchStarted& event) {
  say(fmt::format("Searching {} with seed {}, for up to {} or {:g} s\n",
                  counted(event.rules, "rule"), event.seed,
                  counted(static_cast<std::size_t>(event.sequences), "sequence"), event.seconds));
}

void Terminal::show(const pipeline::SearchProgress& event) {
  constexpr double plain_period_seconds = 10;
  const auto [sequences, requests, seconds] = event.effort;
  const auto rate =
      static_cast<std::size_t>(static_cast<double>(requests) / std::max(seconds, 0.001));
  const std::string status =
      fmt::format("{:.0f} s · {} · {} requests/s · {} holding, {} broken", seconds,
                  counted(sequences, "sequence"), with_thousands(rate),
                  counted(event.rules_holding, "rule"), event.rules_broken);
  set_status(status);
  if (is_live_ || seconds < last_plain_progress_ + plain_period_seconds) return;
  last_plain_progress_ = seconds;
  say(status + "\n");
}

void Terminal::show(const pipeline::Shrinking& event) {
  const std::string status =
      fmt::format("Shrinking a break of {}: {}", event.rule_id, counted(event.steps, "step"));
  set_status(status);
  if (!is_live_ && std::exchange(shrinking_rule_, event.rule_id) != event.rule_id) {
    say(printable(status) + "\n");
  }
}

void Terminal::show(const pipeline::Found& event) {
  say(report::render_finding(event.finding, style_));
}

void Terminal::show(const pipeline::Replaying& event) {
  set_status("Replaying " + event.stored.id);
}

void Terminal::show(const pipeline::Replayed& event) {
  say(report::render_replay(event.stored, event.replay, style_) + "\n");
}

void Terminal::show(const pipeline::Notice& event) {
  say(report::render_notice(event.text, style_));
}

void Terminal::conclude(const pipeline::RunOutcome& outcome) {
  const std::string summary = report::render_summary(outcome, style_);
  say(summary.empty() ? "" : "\n" + summary);
  const auto error_style =
      arguments_.ci ? report::Style() : report::Style::for_descriptor(STDERR_FILENO);
  for (const pipeline::Problem& problem : outcome.problems) {
    write(stderr, report::render_problem(problem, error_style));
  }
  say(report::render_verdict(outcome, invocation_of(arguments_), style_));

  if (!arguments_.ci && !arguments_.report_dir) return;
  const auto folder = arguments_.report_dir.value_or(arguments_.project.repo / "rook/reports");
  const auto file = (folder / "report.json").lexically_normal();
  try {
    write_file(file, report::render_json(outcome));
    say(fmt::format("Report: {}\n", printable(file.string())));
  } catch (const Error& error) {
    // A broken rule's exit code wins over this too.
    if (outcome.exit_code() != pipeline::ExitCode::broken) throw;
    print_error(error);
  }
}

}  // namespace rook::cli
