#pragma once

#include <string>

#include "commands.h"
#include "questions.h"
#include "rook/report/text.h"

namespace rook::cli {

void print(std::string_view text);
void print_error(const Error& error);
report::Invocation invocation_of(const Arguments& arguments);

// Shows the pipeline's events: in a terminal with a status line that is redrawn, and elsewhere as
// plain lines.
class Terminal {
 public:
  explicit Terminal(const Arguments& arguments);
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  pipeline::Face face();
  const report::Style& style() const { return style_; }
  // Above the status line.
  void say(std::string_view text);
  // The summary, the problems and the verdict; also report.json, if it was asked for.
  void conclude(const pipeline::RunOutcome& outcome);

 private:
  void show(const pipeline::Working& event);
  void show(const pipeline::Scouted& event);
  void show(const pipeline::AppPreparing& event);
  void show(const pipeline::AppReady& event);
  void show(const pipeline::Mapped& event);
  void show(const pipeline::RulesHeard& event);
  void show(const pipeline::RulesSaved& event);
  void show(const pipeline::AgentUsed& event);
  void show(const pipeline::SearchStarted& event);
  void show(const pipeline::SearchProgress& event);
  void show(const pipeline::Shrinking& event);
  void show(const pipeline::Found& event);
  void show(const pipeline::Replaying& event);
  void show(const pipeline::Replayed& event);
  void show(const pipeline::Notice& event);

  void set_status(const std::string& status);

  const Arguments& arguments_;
  bool is_live_;
  report::Style style_;
  Questions questions_{*this};
  bool has_status_ = false;
  bool ends_in_blank_line_ = false;
  std::size_t frame_ = 0;
  double last_plain_progress_ = 0;
  std::string shrinking_rule_;
};

}  // namespace rook::cli
