#include <algorithm>
#include <set>

#include "draft.h"
#include "facts.h"
#include "rook/engine/rule_set.h"
#include "rook/engine/trace.h"
#include "translator.h"
#include "words.h"

namespace rook::regression {
namespace {

using model::Builtin;

constexpr std::string_view names_of_every_step = "action actor params response all state history";

RuleFunction write_expression_rule(Language& language, const model::Rule& rule) {
  Translator translator(language);
  RuleFunction function;
  if (rule.when) function.unless = language.unary("!", translator.translate(rule.when->root()));
  function.assertion = translator.translate(rule.check->root());
  Entries facts;
  for (const auto& [label, node] : find_facts(*rule.check)) {
    facts.emplace_back(label, language.lambda({}, translator.translate(node).code));
  }
  function.message = language.call("explain", {"RULE", language.map(facts)});
  function.parameters = translator.free_names();
  return function;
}

// The helper gives a builtin's function a list of what is wrong.
RuleFunction write_builtin_rule(Language& language, Builtin builtin) {
  std::string findings = "changes";
  if (builtin == Builtin::no_server_error) findings = "failures";
  if (builtin == Builtin::serializable) findings = "mismatches";
  const Term count{language.call("size", {findings})};
  return {.parameters = {findings},
          .assertion = language.binary("==", count, {"0", Term::Type::integer}),
          .message = language.call("listing", {"RULE", findings})};
}

Names entity_names_in(const model::Rule& rule) {
  std::set<std::string> names;
  for (const auto& [path, offset, only_tested] : rule.references()) {
    const std::size_t position = path.front() == "before" ? 1 : 0;
    if (position < path.size() && !is_listed(path[position], names_of_every_step)) {
      names.insert(path[position]);
    }
  }
  return {names.begin(), names.end()};
}

// The names that the rule uses and that some request in its scope does not require.
Names optional_names(const Subject& subject) {
  Names names = entity_names_in(subject.rule);
  std::erase_if(names, [&](const std::string& name) {
    const auto has_it = [&](const model::Call& call) {
      return !subject.rule.covers(call.action) || model::lookup(call.refs, name) != nullptr;
    };
    return std::ranges::all_of(subject.steps, [&](const model::Step& step) {
      return std::ranges::all_of(step.calls, has_it);
    });
  });
  return names;
}

// Says which steps the rule is checked after, as the engine decides it.
Entries step_options(const Draft& draft) {
  const Subject& subject = draft.subject;
  const model::Rule& rule = subject.rule;
  Entries options;
  if (!rule.covers_any_action())
    options.emplace_back("actions", Language::list_of_texts(rule.scope));
  if (const Names optional = optional_names(subject); !optional.empty()) {
    options.emplace_back("optional", Language::list_of_texts(optional));
  }
  if (!rule.builtin && engine::has_step(subject.steps, model::Step::Kind::parallel) &&
      !engine::RuleSet(draft.model, {&rule}).fits_groups(rule)) {
    options.emplace_back("skips_groups", draft.language.boolean(true));
  }
  if (rule.settle_ms > 0 && rule.builtin != Builtin::serializable &&
      engine::compares_with_past(rule)) {
    options.emplace_back("looks_back", draft.language.boolean(true));
  }
  return options;
}

void add_skipped_fields(const Draft& draft, Entries& options) {
  if (!draft.subject.unstable_fields.empty()) {
    options.emplace_back("skip", Language::list_of_texts(draft.subject.unstable_fields));
  }
  Entries ignored;
  for (const model::Reader& reader : draft.model.readers) {
    if (!reader.reads_entity || reader.ignore.empty()) continue;
    ignored.emplace_back(reader.name, Language::list_of_texts(reader.ignore));
  }
  if (!ignored.empty()) options.emplace_back("ignore", draft.language.map(ignored));
}

Code write_builtin_check(Draft& draft, Builtin builtin) {
  Language& language = draft.language;
  Entries options = step_options(draft);
  if (const auto& when = draft.subject.rule.when) {
    Translator translator(language);
    const Code body = translator.translate(when->root()).code;
    const std::string name = draft.names.claim("rule_applies");
    draft.definitions.push_back(language.define_formula(name, translator.free_names(), body));
    options.emplace_back("when", name);
  }
  if (builtin == Builtin::no_server_error) return language.instance_of("ServerErrors", {}, options);
  add_skipped_fields(draft, options);
  if (builtin == Builtin::durable) return language.instance_of("Changes", {}, options);
  if (builtin == Builtin::refused_changes_nothing) {
    return language.instance_of("ChangesIfRefused", {}, options);
  }
  const model::Sequence& steps = draft.subject.steps;
  if (steps.back().kind != model::Step::Kind::parallel) {
    throw Error("a test of 'serializable' must end with a parallel group");
  }
  options.insert(options.begin(), {{"group", std::to_string(steps.size() - 1)},
                                   {"size", std::to_string(steps.back().calls.size())}});
  return language.instance_of("SerialOrders", {}, options);
}

// Tells the helper what to check the rule on.
Code write_check(Draft& draft) {
  Language& language = draft.language;
  const model::Rule& rule = draft.subject.rule;
  if (rule.builtin) return write_builtin_check(draft, *rule.builtin);
  if (rule.kind == model::RuleKind::state) {
    if (rule.is_global()) return language.instance_of("Check", {}, {});
    return language.instance_of("EachEntity", {Language::text(rule.scope.front())}, {});
  }
  return language.instance_of("EachStep", {}, step_options(draft));
}

}  // namespace

Code write_rule(Draft& draft) {
  Language& language = draft.language;
  const model::Rule& rule = draft.subject.rule;
  RuleFunction function = rule.builtin ? write_builtin_rule(language, *rule.builtin)
                                       : write_expression_rule(language, rule);
  function.name = draft.names.claim("check_" + rule.id);
  draft.definitions.push_back(language.define_rule(function));

  Entries options;
  if (draft.subject.attempts > 1) {
    options.emplace_back("attempts", std::to_string(draft.subject.attempts));
  }
  if (rule.settle_ms > 0) options.emplace_back("settle_ms", std::to_string(rule.settle_ms));
  return language.call("replay", {"APP", "READERS", "steps", function.name, write_check(draft)},
                       options);
}

}  // namespace rook::regression
