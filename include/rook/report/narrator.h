#pragma once

#include <string>

#include "rook/pipeline/events.h"
#include "rook/report/text.h"

namespace rook::report {

// What to show of one event. Either part may be empty.
struct Narration {
  std::string lines;   // They stay.
  std::string status;  // Plain text for one line, which the next narration replaces.
};

// Puts the events of one command into words, for every face that shows text.
class Narrator {
 public:
  // Where no status line is shown, progress goes into the lines now and then.
  Narrator(Style style, bool shows_status, Invocation invocation)
      : style_(style), shows_status_(shows_status), invocation_(std::move(invocation)) {}

  Narration tell(const pipeline::Event& event);

 private:
  Narration describe(const pipeline::StepStarted& event);
  static Narration describe(const pipeline::Working& event);
  Narration describe(const pipeline::Scouted& event) const;
  Narration describe(const pipeline::AppPreparing& event) const;
  Narration describe(const pipeline::AppReady& event) const;
  Narration describe(const pipeline::Mapped& event) const;
  Narration describe(const pipeline::RulesHeard& event) const;
  Narration describe(const pipeline::RulesSaved& event) const;
  static Narration describe(const pipeline::AgentUsed& event);
  static Narration describe(const pipeline::SearchStarted& event);
  Narration describe(const pipeline::SearchProgress& event);
  Narration describe(const pipeline::Shrinking& event);
  Narration describe(const pipeline::Found& event) const;
  static Narration describe(const pipeline::Replaying& event);
  Narration describe(const pipeline::Replayed& event) const;
  Narration describe(const pipeline::Diagnosed& event) const;
  Narration describe(const pipeline::PatchProposed& event) const;
  Narration describe(const pipeline::PatchRefused& event) const;
  Narration describe(const pipeline::Checked& event) const;
  Narration describe(const pipeline::FixEnded& event);
  Narration describe(const pipeline::Notice& event) const;

  Style style_;
  bool shows_status_;
  Invocation invocation_;
  std::optional<pipeline::Step> furthest_step_;
  double last_plain_progress_ = 0;
  std::string shrinking_rule_;
  std::string why_untried_;
};

}  // namespace rook::report
