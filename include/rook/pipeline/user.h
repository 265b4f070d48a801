#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "rook/agent/agent.h"
#include "rook/lawmaker/review.h"
#include "rook/pipeline/events.h"

// What the pipeline asks of a person.
namespace rook::pipeline {

struct RuleQuestion {
  const lawmaker::Verdict& verdict;
  std::size_t number = 1;
  std::size_t count = 1;
  std::string objection_to_edit;  // Why the last answer was not taken.
};

struct RuleAnswer {
  enum class Choice : std::uint8_t {
    approve,
    reject,
    edit,
    leave_proposed,
    decide_the_rest,  // This one and those after it, as `--auto` would.
  };

  Choice choice = Choice::leave_proposed;
  model::DraftRule edited;
};

// A question of yes or no, about what the events just before it have shown.
struct Confirmation {
  enum class Kind : std::uint8_t { diagnosis, fix, untested_fix, pull_request };

  Kind kind;
  std::string cx_id;
  std::string question;  // A whole sentence.
  bool suggests_yes = false;
};

// Each of these may throw Interrupted.
class User {
 public:
  virtual ~User() = default;

  // `reasons` say why there is no sandbox.
  virtual bool allows_no_sandbox(const std::vector<std::string>& reasons) = 0;
  // The name of one of them, or "none".
  virtual std::string choose_agent(const std::vector<agent::Offer>& offers) = 0;
  virtual RuleAnswer review(const RuleQuestion& question) = 0;
  virtual bool confirms(const Confirmation& confirmation) = 0;
};

struct Face {
  Listener listener;
  User* user = nullptr;  // Null if there is nobody to ask.
};

}  // namespace rook::pipeline
