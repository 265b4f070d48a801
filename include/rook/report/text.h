#pragma once

#include <string>

#include "rook/pipeline/outcome.h"
#include "rook/report/style.h"

// Findings and outcomes as lines for people. Each result ends in a newline.
namespace rook::report {

// How to name this project and app again in a command that is suggested.
struct Invocation {
  std::string program = "rook";
  std::string repo = ".";  // Quoted for a shell, as is the rest.
  std::string app_flags;   // Such as " --sandbox none".
};

// Each step with its actor, request and status, then why the rule is false.
std::string render_steps(const evidence::Counterexample& counterexample, const Style& style);
std::string render_finding(const pipeline::Finding& finding, const Style& style);
std::string render_explanation(const evidence::Counterexample& stored, const Style& style);
std::string render_replay(const evidence::Counterexample& stored, const evidence::Replay& replay,
                          const Style& style);

std::string render_summary(const pipeline::RunOutcome& outcome, const Style& style);
std::string render_verdict(const pipeline::RunOutcome& outcome, const Invocation& invocation,
                           const Style& style);
std::string render_problem(const pipeline::Problem& problem, const Style& style);

}  // namespace rook::report
