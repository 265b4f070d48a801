#include "terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "layout.h"
#include "reports.h"
#include "rook/report/job_log.h"
#include "rook/support/environment.h"
#include "rook/support/shell_word.h"
#include "rook/support/text.h"

namespace rook::cli {
namespace {

using report::Tone;

constexpr std::string_view clear_line = "\r\x1b[K";

void write(std::FILE* stream, std::string_view raw_text) {
  const std::string text = report::for_job_log(raw_text);
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

bool can_redraw() {
  return isatty(STDOUT_FILENO) != 0 && variable_or("TERM") != "dumb";
}

// What goes to a file or another program keeps its lines.
void write_fitted(std::FILE* stream, std::string_view text) {
  write(stream, isatty(fileno(stream)) != 0 ? wrap_lines(text, terminal_width()) : text);
}

}  // namespace

report::Invocation invocation_of(const Arguments& arguments) {
  const pipeline::ProjectOptions& project = arguments.project;
  report::Invocation invocation{shell_word(arguments.program), shell_word(project.repo.string())};
  if (project.model) invocation.app_flags += " --model " + shell_word(project.model->string());
  if (project.base_url) invocation.app_flags += " --base-url " + shell_word(*project.base_url);
  if (project.sandbox) invocation.app_flags += " --sandbox " + *project.sandbox;
  return invocation;
}

void print(std::string_view text) {
  write_fitted(stdout, text);
}

void print_error(const Error& error) {
  if (dynamic_cast<const SourceError*>(&error) != nullptr) {
    write(stderr, fmt::format("{}\n", error.what()));
    return;
  }
  const auto style = report::Style::for_descriptor(STDERR_FILENO);
  write_fitted(stderr, report::render_problem({error.what(), error.hint()}, style));
}

Terminal::Terminal(const Arguments& arguments)
    : arguments_(arguments),
      is_live_(!arguments.ci && can_redraw()),
      style_(arguments.ci ? report::Style() : report::Style::for_descriptor(STDOUT_FILENO)),
      narrator_(style_, is_live_, invocation_of(arguments)) {}

Terminal::~Terminal() {
  say("");
}

pipeline::Face Terminal::face() {
  const bool may_ask = !arguments_.ci && !arguments_.run.approves_by_itself &&
                       isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
  const auto listener = [this](const pipeline::Event& event) { show(narrator_.tell(event)); };
  return {listener, may_ask ? &questions_ : nullptr};
}

void Terminal::say(std::string_view text) {
  if (std::exchange(has_status_, false)) print(clear_line);
  if (ends_in_blank_line_ && text.starts_with('\n')) text.remove_prefix(1);
  if (text.empty()) return;
  ends_in_blank_line_ = text == "\n" || text.ends_with("\n\n");
  print(text);
}

void Terminal::complain(std::string_view text) {
  say("");
  write_fitted(stderr, text);
}

void Terminal::set_status(const std::string& status) {
  static constexpr std::array frames{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  if (!is_live_) return;
  // A line that wraps could not be redrawn.
  write(stdout,
        fmt::format("{}{} {}", clear_line, style_(Tone::accent, frames[frame_++ % frames.size()]),
                    shorten(printable(status), terminal_width() - 3)));
  has_status_ = true;
}

void Terminal::show(const report::Narration& narration) {
  if (!narration.lines.empty()) say(narration.lines);
  if (!narration.status.empty()) set_status(narration.status);
}

void Terminal::conclude(const pipeline::RunOutcome& outcome) {
  const std::string summary = report::render_summary(outcome, style_);
  say(summary.empty() ? "" : "\n" + summary);
  const auto error_style =
      arguments_.ci ? report::Style() : report::Style::for_descriptor(STDERR_FILENO);
  for (const pipeline::Problem& problem : outcome.problems) {
    complain(report::render_problem(problem, error_style));
  }
  say(report::render_verdict(outcome, invocation_of(arguments_), style_));
  write_reports(arguments_, outcome, *this);
}

}  // namespace rook::cli
