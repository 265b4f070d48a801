#pragma once

#include <string>

#include "arguments.h"
#include "questions.h"
#include "rook/report/narrator.h"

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
  bool is_live() const { return is_live_; }
  // Above the status line.
  void say(std::string_view text);
  // The same, to standard error.
  void complain(std::string_view text);
  void show(const report::Narration& narration);
  // The summary, the problems and the verdict; also the reports, if they were asked for.
  void conclude(const pipeline::RunOutcome& outcome);

 private:
  void set_status(const std::string& status);

  const Arguments& arguments_;
  bool is_live_;
  report::Style style_;
  report::Narrator narrator_;
  Questions questions_{*this};
  bool has_status_ = false;
  bool ends_in_blank_line_ = false;
  std::size_t frame_ = 0;
};

}  // namespace rook::cli
