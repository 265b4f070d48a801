#include <fmt/format.h>

#include <memory>

#include "commands.h"
#include "rook/pipeline/guard.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

struct Mark {
  std::optional<std::string> reason;
  bool undo = false;
};

int expect(const Arguments& arguments, Mark mark) {
  if (mark.undo && mark.reason) throw Error("--undo takes the mark away, and so takes no --reason");
  if (!mark.undo && mark.reason.value_or("").find_first_not_of(" \t\n") == std::string::npos) {
    throw Error("say why this finding is intended, with --reason TEXT",
                "--undo takes a mark away.");
  }
  if (mark.reason) mark.reason = to_valid_utf8(*mark.reason);
  const std::string id =
      pipeline::expect(arguments.project.repo, *arguments.replay.counterexample, mark.reason);
  if (mark.undo) {
    print(fmt::format("{} is not marked as expected, so it counts.\n", id));
    return 0;
  }
  print(fmt::format(
      "{} is marked as expected, and no longer fails a run.\n"
      "A search stops at a rule's first break, so this one can hide another. To have the rule\n"
      "checked in every other case, leave this case out of it with `when`.\n",
      id));
  return 0;
}

}  // namespace

Command expect_command(Arguments& arguments) {
  const auto mark = std::make_shared<Mark>();
  return {.name = "expect",
          .summary = "Mark a finding as intended, so that it no longer fails a run",
          .footer = "Example:\n  rook expect cx_001 --reason \"Staff may refund as goodwill\"",
          .options = {counterexample_option(arguments, Option::Use::required),
                      text_option("--reason", "TEXT", "Why it is intended", mark->reason),
                      flag("--undo", "Take the mark away", mark->undo),
                      repo_option(arguments, "--repo")},
          .run = [&arguments, mark] { return expect(arguments, *mark); }};
}

}  // namespace rook::cli
