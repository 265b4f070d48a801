#include <fmt/format.h>

#include <map>
#include "misfits.h"
#include "sections/code.h"
#include "sections/collections.h"
#include "sections/naming.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

using LinesById = std::map<std::string, int>;

Rule refusal_rule(const Action& action) {
  return {.id = action.name + std::string(refusal_suffix),
          .text = fmt::format("The app always refuses {}.", action.name),
          .kind = RuleKind::step,
          .scope = {action.name},
          .check = expr::Expression::parse("!response.ok"),
          .position = action.request.position};
}

std::string read_id(Context& context, const Catalog& catalog, const LinesById& earlier,
                    const Node* node) {
  const auto id = read_text(context, node);
  if (!id) return {};
  check_label(context, *node, "id of a rule");
  const auto taken = fmt::format("the id '{}' is taken", *id);
  if (const auto twin = earlier.find(*id); twin != earlier.end()) {
    context.report(*node, taken, fmt::format("the rule on line {} has it too", twin->second));
  }
  if (!id->ends_with(refusal_suffix)) return *id;
  const auto* action = catalog.find_action(id->substr(0, id->size() - refusal_suffix.size()));
  if (action != nullptr && action->expect_refused) {
    context.report(*node, taken,
                   fmt::format("'expect: refused' on '{}' adds a rule with this id", action->name));
  }
  return *id;
}

// Leaves the scope empty unless it is sound, so that names are not checked against a wrong one.
void read_scope(Context& context, const Catalog& catalog, const Node& rule_node, const Node* node,
                Rule& rule) {
  const auto items = one_or_many(node);
  for (const auto* item : items) {
    if (auto name = read_text(context, item)) rule.scope.push_back(std::move(*name));
  }
  if (node == nullptr || rule.scope.size() != items.size()) {
    rule.scope.clear();
    return;
  }
  const auto misfits = scope_misfits(catalog, rule);
  for (const auto& misfit : misfits)
    context.report_undeclared(rule_node, misfit);
  if (!misfits.empty()) rule.scope.clear();
}

void read_conditions(Context& context, const Fields& fields, Rule& rule) {
  const Place place{Place::Kind::rule, context.model.rules.size()};
  const auto* when = fields.find("when");
  const auto* check = fields.require("check", "order.total >= 0");
  rule.when = read_expression(context, when, place);
  if (rule.kind == RuleKind::builtin) {
    rule.builtin = read_enum<Builtin>(context, check, builtin_words, "builtin");
  } else {
    rule.check = read_expression(context, check, place);
  }
  if ((when != nullptr && !rule.when) || (!rule.check && !rule.builtin)) {
    context.rules_incomplete = true;
  }
}

Rule read_rule(Context& context, const Catalog& catalog, const LinesById& earlier,
               const Node& node) {
  const Fields fields(
      context, node, node,
      {"id", "text", "kind", "scope", "when", "check", "status", "evidence", "settle_ms"});
  Rule rule{.id = read_id(context, catalog, earlier, fields.require("id", "totals-add-up")),
            .position = context.position_of(node)};
  rule.text = read_text(context, fields.require("text", "A total is never negative.")).value_or("");
  rule.text.erase(rule.text.find_last_not_of(" \n") + 1);

  const auto* scope = fields.require("scope", "order");
  if (const auto kind =
          read_enum<RuleKind>(context, fields.require("kind", "state"), rule_kind_words, "kind")) {
    rule.kind = *kind;
    read_scope(context, catalog, node, scope, rule);
  }
  read_conditions(context, fields, rule);

  rule.status = read_enum<RuleStatus>(context, fields.find("status"), rule_status_words, "status")
                    .value_or(RuleStatus::approved);
  for (const auto* item : items_of(context, fields.find("evidence"))) {
    if (auto text = read_text(context, item)) rule.evidence.push_back(std::move(*text));
  }
  rule.settle_ms = read_int(context, fields.find("settle_ms"), 0, max_milliseconds).value_or(0);
  return rule;
}

}  // namespace

void read_rules(Context& context, const Node* node) {
  auto& model = context.model;
  if (node != nullptr && !node->is_list()) context.rules_incomplete = true;
  const Catalog catalog(model);
  LinesById lines;
  for (const auto* item : items_of(context, node)) {
    const Rule& rule = model.rules.emplace_back(read_rule(context, catalog, lines, *item));
    lines.emplace(rule.id, rule.position.line);
  }
  for (const auto& action : model.actions) {
    if (action.expect_refused) model.rules.push_back(refusal_rule(action));
  }
}

}  // namespace rook::model
