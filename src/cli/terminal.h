#pragma once

#include <string>

#include "commands.h"
#include "rook/pipeline/events.h"
#include "rook/report/style.h"

namespace rook::cli {

void print(std::string_view text);
void print_error(const Error& error);

// Shows the pipeline's events: in a terminal with a status line that is redrawn, and elsewhere as
// plain lines.
class Terminal {
 public:
  explicit Terminal(const Arguments& arguments);
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  pipeline::Listener listener();
  // The summary, the problems and the verdict; also report.json, if it was asked for.
  void conclude(const pipeline::RunOutcome& outcome);

 private:
  void show(const pipeline::AppPreparing& event);
  void show(const pipeline::AppReady& event);
  void show(const pipeline::SearchStarted& event);
  void show(const pipeline::SearchProgress& event);
  void show(const pipeline::Shrinking& event);
  void show(const pipeline::Found& event);
  void show(const pipeline::Replaying& event);
  void show(const pipeline::Replayed& event);
  void show(const pipeline::Notice& event);

  void say(std::string_view text);
  void set_status(const std::string& status);

  const Arguments& arguments_;
  bool is_live_;
  report::Style style_;
  bool has_status_ = false;
  bool ends_in_blank_line_ = false;
  std::size_t frame_ = 0;
  double last_plain_progress_ = 0;
  std::string shrinking_rule_;
};

}  // namespace rook::cli
