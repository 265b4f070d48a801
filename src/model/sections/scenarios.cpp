#include <fmt/format.h>

#include "misfits.h"
#include "rook/support/nearest.h"
#include "sections/collections.h"
#include "sections/sections.h"
#include "sections/values.h"

namespace rook::model {
namespace {

Named<std::string> read_entity_names(Context& context, const Node* node) {
  Named<std::string> names;
  for (const auto& entry : entries_of(context, node, "{order: order1}")) {
    if (is_extension(entry)) continue;
    if (auto name = read_text(context, entry.value.get())) names.emplace_back(entry.name(), *name);
  }
  return names;
}

std::optional<Call> read_call_fields(Context& context, const Node& node) {
  const Fields fields(context, node, node,
                      {"action", "actor", "params", "refs", "captures", "status", "ok"});
  const auto action = read_text(context, fields.require("action", "buy"));
  Call call{.action = action.value_or(""),
            .actor = read_text(context, fields.find("actor")),
            .refs = read_entity_names(context, fields.find("refs")),
            .captures = read_entity_names(context, fields.find("captures")),
            .status = read_int(context, fields.find("status"), 100, 999)};
  for (const auto& entry : entries_of(context, fields.find("params"), "{qty: 1}")) {
    if (is_extension(entry)) continue;
    call.params.emplace_back(entry.name(), read_value(context, *entry.value));
  }
  call.ok = read_bool(context, fields.find("ok")).value_or(call.status.value_or(0) / 100 == 2);
  return action ? std::optional(call) : std::nullopt;
}

void make_canonical(const Model& model, std::string& name) {
  if (const auto actor = model.find_actor(name)) name = actor->name();
}

Call read_call(Context& context, const Catalog& catalog, const Node& node) {
  auto call = node.has_text() ? Call{.action = node.text} : read_call_fields(context, node);
  if (!call) return {};
  for (const auto& misfit : call_misfits(context.model, catalog.find_action(call->action), *call)) {
    context.report_undeclared(node, misfit);
  }
  if (call->actor) make_canonical(context.model, *call->actor);
  for (auto& [name, bound] : call->refs)
    make_canonical(context.model, bound);
  return *call;
}

void read_offsets(Context& context, const Node* node, Step& group) {
  for (const auto* item : items_of(context, node)) {
    group.offsets_us.push_back(read_int(context, item, 0, max_offset_us).value_or(0));
  }
  if (!group.offsets_us.empty() && group.offsets_us.size() != group.calls.size()) {
    context.report(*node, "the offsets do not match the group", "give one for each member");
  }
}

Step read_group(Context& context, const Catalog& catalog, const Node& node) {
  const Fields fields(context, node, node, {"parallel", "offsets_us"});
  const auto* members = fields.require("parallel", "[refund, refund]");
  Step group{.kind = Step::Kind::parallel};
  for (const auto* member : items_of(context, members)) {
    group.calls.push_back(read_call(context, catalog, *member));
    const auto* action = catalog.find_action(group.calls.back().action);
    if (action != nullptr && !action->parallel) {
      context.report(*member, fmt::format("'{}' cannot be in a parallel group", action->name),
                     "the action has 'parallel: false'");
    }
  }
  if (members == nullptr || !members->is_list()) return group;
  if (group.calls.size() < 2 || group.calls.size() > max_group_size) {
    context.report(*members, fmt::format("a parallel group has 2 to {} members", max_group_size),
                   fmt::format("this one has {}", group.calls.size()));
  }
  read_offsets(context, fields.find("offsets_us"), group);
  return group;
}

bool can_retry(const Catalog& catalog, const Sequence& earlier) {
  if (earlier.empty()) return false;
  const auto& last = earlier.back();
  if (last.kind != Step::Kind::single) return last.kind == Step::Kind::retry;
  const auto* action = catalog.find_action(last.calls.front().action);
  return action == nullptr || action->idempotent;  // An unknown one is reported already.
}

Step read_fault(Context& context, const Catalog& catalog, const Node& node,
                const Sequence& earlier) {
  const Fields fields(context, node, node, {"fault"});
  const auto* name = fields.require("fault", "restart");
  if (read_word(context, name, fault_words, "fault") != "retry") {
    return {.kind = Step::Kind::restart};
  }
  if (!can_retry(catalog, earlier)) {
    context.report(*name, "there is no request here to retry",
                   "put it right after a single step whose action has 'idempotent: true'");
  }
  return {.kind = Step::Kind::retry};
}

// Tolerates a slip in the key, so that it is reported as a slip and not as a step with no action.
bool is_step_of(const Node& node, const std::string& key) {
  const auto resembles = [&](const Entry& entry) {
    return nearest(entry.name(), {key}).has_value();
  };
  return node.find("action") == nullptr && std::ranges::any_of(node.entries, resembles);
}

Step read_step(Context& context, const Catalog& catalog, const Node& node,
               const Sequence& earlier) {
  if (is_step_of(node, "parallel")) return read_group(context, catalog, node);
  if (is_step_of(node, "fault")) return read_fault(context, catalog, node, earlier);
  return {.calls = {read_call(context, catalog, node)}};
}

Scenario read_scenario(Context& context, const Catalog& catalog, const Node& node) {
  const Fields fields(context, node, node, {"name", "steps"});
  const auto unnamed = fmt::format("scenario {}", context.model.scenarios.size() + 1);
  Scenario scenario{.name = read_text(context, fields.find("name")).value_or(unnamed)};
  const auto* steps = fields.require("steps", "[buy, refund]");
  context.check_count(steps, max_steps_in_sequence, "steps");
  for (const auto* item : items_of(context, steps)) {
    scenario.steps.push_back(read_step(context, catalog, *item, scenario.steps));
  }
  if (steps != nullptr && steps->is_list() && scenario.steps.empty()) {
    context.report(*steps, "the scenario has no steps", "list at least one action");
  }
  return scenario;
}

}  // namespace

void read_scenarios(Context& context, const Node* node) {
  const Catalog catalog(context.model);
  for (const auto* item : items_of(context, node)) {
    context.model.scenarios.push_back(read_scenario(context, catalog, *item));
  }
}

}  // namespace rook::model
