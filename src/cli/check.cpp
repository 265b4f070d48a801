#include <fmt/format.h>

#include <algorithm>

#include "commands.h"
#include "rook/pipeline/pipeline.h"
#include "rook/support/text.h"
#include "terminal.h"

namespace rook::cli {
namespace {

int check_model(const Arguments& arguments) {
  const model::Model model = pipeline::load_project_model(arguments.project);
  const auto approved =
      std::ranges::count(model.rules, model::RuleStatus::approved, &model::Rule::status);
  print(fmt::format("{} is valid: {}, {}, {}, {} ({} approved)\n", printable(model.source.name),
                    counted(model.roles.size(), "role"), counted(model.actions.size(), "action"),
                    counted(model.readers.size(), "reader"), counted(model.rules.size(), "rule"),
                    approved));
  return 0;
}

}  // namespace

Command check_command(Arguments& arguments) {
  return {.name = "check",
          .summary = "Check that the model is valid; needs no app",
          .footer = "Example:\n  rook check examples/minishop",
          .options = {repo_option(arguments, "repo"), model_option(arguments)},
          .run = [&arguments] { return check_model(arguments); }};
}

}  // namespace rook::cli
