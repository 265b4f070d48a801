#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.h"
#include "draft.h"
#include "helper_file.h"
#include "words.h"

namespace rook::regression {
namespace {

void check_steps(const model::Model& model, const model::Sequence& steps) {
  if (steps.empty()) throw Error("a regression test needs at least one step");
  for (const model::Step& step : steps) {
    if (!step.is_fault() && step.calls.empty()) throw Error("a step has no request");
    for (const model::Call& call : step.calls) {
      if (!model.find_action(call.action)) {
        throw Error(fmt::format("the model has no action called '{}'", call.action));
      }
    }
  }
}

std::string file_name(const Subject& subject, Runner runner) {
  const std::string id = to_identifier(subject.cx_id);
  return runner == Runner::node ? id + ".test.mjs" : "test_" + id + ".py";
}

// The rule's text starts on the third line, since Python looks for an encoding in the first two.
std::string write_header(const Draft& draft, const std::string& command) {
  const Subject& subject = draft.subject;
  const Names paragraphs{
      fmt::format("Regression test for {}, written by rook.", to_identifier(subject.cx_id)),
      fmt::format("Rule {}: {}", subject.rule.id, subject.rule.text),
      "Run it from the root of the repo: " + command,
      has_restart(subject.steps)
          ? "It kills and restarts the app, so it always starts one of its own."
          : "It starts the app itself, unless ROOK_BASE_URL names one that is running."};
  Names comments;
  for (const std::string& paragraph : paragraphs) {
    comments.push_back(draft.language.comment(paragraph));
  }
  return fmt::format("{}", fmt::join(comments, draft.language.comment("")));
}

}  // namespace

Test write_test(const model::Model& model, const Subject& subject, Runner runner) {
  check_steps(model, subject.steps);
  const auto language = make_language(runner);
  Draft draft{
      .model = model, .subject = subject, .language = *language, .names = NamePool(*language)};
  write_app(draft);
  const std::string& rule_text = subject.rule.text.empty() ? subject.rule.id : subject.rule.text;
  draft.definitions.front().insert(0, language->define_constant("RULE", Language::text(rule_text)));
  write_actors_and_readers(draft);
  write_steps(draft);
  const Code replay = write_rule(draft);

  const std::string name = file_name(subject, runner);
  const TestFile file{.header = write_header(draft, test_commands(model, runner, name).front()),
                      .definitions = draft.definitions,
                      .rule_id = subject.rule.id,
                      .replay = replay};
  return {runner, {name, language->assemble(file)}, helper_file(runner)};
}

}  // namespace rook::regression
