#include "wire/questions.h"

#include <algorithm>

#include "rook/support/text.h"

namespace rook::server {
namespace {

using Names = std::vector<std::string>;
using Choice = pipeline::RuleAnswer::Choice;

// Each is in the order of its enum.
const Names rule_choices{"approve", "reject", "edit", "leave_proposed", "decide_the_rest"};
const Names confirmation_kinds{"diagnosis", "fix", "untested_fix", "pull_request"};
const Names rule_kinds{"state", "step", "builtin"};
const Names bases{"builtin", "cited", "mined"};

template <typename Enum>
const std::string& name_of(Enum value, const Names& names) {
  return names.at(static_cast<std::size_t>(value));
}

template <typename Enum>
Enum parse_name(const Fields& fields, const std::string& field, const Names& names) {
  constexpr std::size_t longest_name = 60;
  const std::string name = shorten(fields.text(field), longest_name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw Refusal(400, "'" + field + "' cannot be '" + name + "' here", suggest(name, names));
  }
  return static_cast<Enum>(found - names.begin());
}

std::size_t count_in(const Fields& fields, std::string_view name) {
  return static_cast<std::size_t>(fields.integer(name).value_or(0));
}

lawmaker::Verdict parse_verdict(const Fields& fields) {
  const model::DraftRule rule{.id = fields.text("id"),
                              .text = fields.text("text"),
                              .kind = parse_name<model::RuleKind>(fields, "kind", rule_kinds),
                              .scope = fields.texts("scope"),
                              .when = fields.text("when"),
                              .check = fields.text("check"),
                              .evidence = fields.texts("evidence"),
                              .comment = fields.text("note")};
  return {.proposal = {rule, parse_name<lawmaker::Proposal::Basis>(fields, "basis", bases)},
          .objection = fields.text("objection"),
          .checks = count_in(fields, "checks"),
          .broke = fields.flag("broke")};
}

bool is_about_a_rule(const Fields& question) {
  return question.text("kind") == "rule";
}

Value ask_about_rule(pipeline::User& user, const Fields& question) {
  const lawmaker::Verdict verdict = parse_verdict(question.object("rule"));
  const auto [choice, edited] =
      user.review({verdict, count_in(question, "number"), count_in(question, "count"),
                   question.text("objection_to_edit")});
  Value::Map answer{{"choice", name_of(choice, rule_choices)}};
  if (choice == Choice::edit) {
    answer.emplace_back(
        "rule", Value::Map{{"text", edited.text}, {"when", edited.when}, {"check", edited.check}});
  }
  return answer;
}

}  // namespace

Value::Map rule_fields(const model::DraftRule& rule) {
  return {{"id", rule.id},
          {"text", rule.text},
          {"kind", name_of(rule.kind, rule_kinds)},
          {"scope", texts_value(rule.scope)},
          {"when", rule.when},
          {"check", rule.check},
          {"status", std::string(to_string(rule.status))},
          {"evidence", texts_value(rule.evidence)}};
}

Value verdict_value(const lawmaker::Verdict& verdict) {
  Value::Map fields = rule_fields(verdict.proposal.rule);
  fields.insert(fields.end(), {{"basis", name_of(verdict.proposal.basis, bases)},
                               {"objection", verdict.objection},
                               {"checks", verdict.checks},
                               {"broke", verdict.broke},
                               {"recommended", verdict.needs_no_person()},
                               {"note", verdict.proposal.rule.comment}});
  return fields;
}

Value question_value(std::int64_t id, const pipeline::RuleQuestion& question) {
  return Value::Map{{"id", id},
                    {"kind", "rule"},
                    {"number", question.number},
                    {"count", question.count},
                    {"rule", verdict_value(question.verdict)},
                    {"objection_to_edit", question.objection_to_edit}};
}

Value question_value(std::int64_t id, const pipeline::Confirmation& confirmation) {
  return Value::Map{{"id", id},
                    {"kind", name_of(confirmation.kind, confirmation_kinds)},
                    {"cx_id", confirmation.cx_id},
                    {"text", confirmation.question},
                    {"suggests_yes", confirmation.suggests_yes}};
}

Value ask(pipeline::User& user, const Fields& question) {
  if (is_about_a_rule(question)) return ask_about_rule(user, question);
  const bool says_yes =
      user.confirms({parse_name<pipeline::Confirmation::Kind>(question, "kind", confirmation_kinds),
                     question.text("cx_id"), question.text("text"), question.flag("suggests_yes")});
  return Value::Map{{"choice", says_yes ? "yes" : "no"}};
}

pipeline::RuleAnswer parse_rule_answer(const Fields& answer, model::DraftRule asked_about) {
  answer.refuse_all_but({"choice", "rule"});
  const Fields edit = answer.object("rule");
  edit.refuse_all_but({"text", "when", "check"});
  model::DraftRule rule = std::move(asked_about);
  rule.text = edit.optional_text("text").value_or(rule.text);
  rule.when = edit.optional_text("when").value_or(rule.when);
  rule.check = edit.optional_text("check").value_or(rule.check);
  return {parse_name<Choice>(answer, "choice", rule_choices), rule};
}

bool parse_confirmation(const Fields& answer) {
  answer.refuse_all_but({"choice"});
  return parse_name<bool>(answer, "choice", {"no", "yes"});
}

void check_answer(const Fields& question, const Fields& answer) {
  if (is_about_a_rule(question)) {
    parse_rule_answer(answer, {});
  } else {
    parse_confirmation(answer);
  }
}

}  // namespace rook::server
