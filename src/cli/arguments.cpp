#include "arguments.h"

#include <fmt/format.h>

#include "rook/agent/agent_check.h"
#include "rook/support/error.h"
#include "rook/value/number.h"

namespace rook::cli {
namespace {

double parse_seconds(const std::string& text) {
  const auto number = Number::parse(text);
  if (!number || *number <= 0 || *number > 1'000'000'000) {
    throw Error(fmt::format("--seconds takes a number above 0, not '{}'", text));
  }
  return number->to_double();
}

}  // namespace

Option repo_option(Arguments& arguments, std::string name) {
  return text_option(std::move(name), "DIR", "The project's folder (default: the current one)",
                     arguments.project.repo);
}

Option counterexample_option(Arguments& arguments, Option::Use use) {
  return text_option("CX", "", "A counterexample's id, such as cx_001, or its path",
                     arguments.replay.counterexample, use);
}

Option model_option(Arguments& arguments) {
  return text_option("--model", "FILE", "The model (default: rook/rook.yaml in the project)",
                     arguments.project.model);
}

Option base_url_option(Arguments& arguments) {
  return text_option("--base-url", "URL", "Use the app that runs at this loopback address",
                     arguments.project.base_url);
}

Option sandbox_option(Arguments& arguments) {
  return choice_option("--sandbox", "KIND",
                       "docker, bwrap or none (default: the best that works here)",
                       {"docker", "bwrap", "none"}, arguments.project.sandbox);
}

Option ci_option(Arguments& arguments) {
  return flag("--ci", "Plain lines, no questions, and reports after a search", arguments.ci);
}

Option times_option(Arguments& arguments) {
  return integer_option("--times", "How often to replay (default: 10, more if it is flaky)",
                        arguments.replay.times, 1, 1'000'000);
}

std::vector<Option> app_options(Arguments& arguments) {
  return {model_option(arguments), base_url_option(arguments), sandbox_option(arguments),
          ci_option(arguments)};
}

std::vector<Option> search_options(Arguments& arguments) {
  pipeline::SearchOptions& search = arguments.run.search;
  return {
      integer_option("--seed", "Repeat a search (default: a new seed)", search.seed, 0, INT64_MAX),
      integer_option("--sequences", "Stop after this many", search.sequences, 1, INT64_MAX),
      {"--seconds", "N", "Stop after this long, not counting shrinking",
       [&search](const std::string& text) { search.seconds = parse_seconds(text); }},
      integer_option("--workers", "Sequences at once (default: 8, more on large machines)",
                     search.workers, 1, 1024),
      text_option("--report-dir", "DIR", "Where the reports go (default: rook/reports)",
                  arguments.report_dir)};
}

std::vector<Option> fix_options(Arguments& arguments) {
  pipeline::RunOptions& run = arguments.run;
  Option agent = text_option(
      "--agent", "NAME", "bob, claude, codex, gemini, openai, anthropic, command:PROGRAM or none",
      run.agent);
  agent.choices = agent::known_agents();
  agent.choices.emplace_back("none");
  return {agent,
          flag("--allow-untested", "Ship a fix although the project's tests could not run",
               run.fix.allows_untested),
          flag("--pr", "Push the fix's branch to GitHub, and open a pull request",
               run.fix.opens_pull_request)};
}

}  // namespace rook::cli
