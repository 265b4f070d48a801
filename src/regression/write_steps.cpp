#include <fmt/format.h>

#include <algorithm>

#include "draft.h"
#include "requests.h"
#include "translator.h"

namespace rook::regression {
namespace {

using StepKind = model::Step::Kind;

constexpr int first_server_error = 500;

bool got_server_error(const model::Step& step) {
  return std::ranges::any_of(step.calls, [](const model::Call& call) {
    return call.status.value_or(0) >= first_server_error;
  });
}

class StepWriter {
 public:
  explicit StepWriter(Draft& draft) : draft_(draft), language_(draft.language) {}

  Codes write() {
    for (const model::Step& step : draft_.subject.steps) {
      if (step.kind == StepKind::single) write_single(step);
      if (step.kind == StepKind::parallel) write_group(step);
      if (step.kind == StepKind::retry)
        statements_.push_back(on_run("retry", {}, options_of(step)));
      if (step.kind == StepKind::restart) statements_.push_back(on_run("restart", {}, {}));
      ++index_;
    }
    return statements_;
  }

 private:
  Code on_run(std::string_view method, const Codes& arguments, const Entries& options) const {
    return language_.awaited(language_.method("run", method, arguments, options));
  }

  Entries options_of(const model::Step& step) const {
    Entries options;
    if (std::ranges::any_of(step.offsets_us, [](int offset_us) { return offset_us != 0; })) {
      Codes offsets;
      for (const int offset_us : step.offsets_us) {
        offsets.emplace_back(std::to_string(offset_us));
      }
      options.emplace_back("offsets_us", Language::list(offsets));
    }
    // A retry has no status of its own on record, but may repeat a request that got a 5xx.
    const model::Sequence& steps = draft_.subject.steps;
    const model::Step& source =
        step.kind == StepKind::retry && index_ > 0 ? steps[index_ - 1] : step;
    const bool is_the_break = draft_.subject.rule.builtin == model::Builtin::no_server_error &&
                              index_ + 1 == steps.size();
    if (got_server_error(source) && !is_the_break) {
      options.emplace_back("may_fail", language_.boolean(true));
    }
    return options;
  }

  void write_single(const model::Step& step) {
    const model::Call& call = step.calls.front();
    const Code sent = on_run("step", {write_call(call)}, options_of(step));
    const model::Named<std::string> needed = needed_captures(call);
    if (needed.empty()) {
      statements_.push_back(sent);
    } else if (needed.size() == 1) {
      bind(language_.as_receiver(sent), needed);
    } else {
      const std::string result = draft_.names.claim(call.action + "_result");
      statements_.push_back(language_.assign(result, sent));
      bind(result, needed);
    }
  }

  void write_group(const model::Step& step) {
    Codes calls;
    for (const model::Call& call : step.calls) {
      calls.push_back(write_call(call));
    }
    const Code sent = on_run("together", {Language::list(calls)}, options_of(step));
    const auto is_needed = [&](const model::Call& call) { return !needed_captures(call).empty(); };
    if (std::ranges::none_of(step.calls, is_needed)) {
      statements_.push_back(sent);
      return;
    }
    const std::string results = draft_.names.claim("results");
    statements_.push_back(language_.assign(results, sent));
    for (std::size_t member = 0; member < step.calls.size(); ++member) {
      bind(fmt::format("{}[{}]", results, member), needed_captures(step.calls[member]));
    }
  }

  // Those that a later step refers to, and that no earlier step has given a variable.
  model::Named<std::string> needed_captures(const model::Call& call) const {
    model::Named<std::string> needed;
    for (const auto& [type, entity] : call.captures) {
      if (!entities_.contains(entity) && is_used_later(entity)) needed.emplace_back(type, entity);
    }
    return needed;
  }

  bool is_used_later(const std::string& entity) const {
    const auto is_entity = [&](const auto& ref) { return ref.second == entity; };
    const model::Sequence& steps = draft_.subject.steps;
    for (std::size_t later = index_ + 1; later < steps.size(); ++later) {
      for (const model::Call& call : steps[later].calls) {
        if (std::ranges::any_of(call.refs, is_entity)) return true;
      }
    }
    return false;
  }

  void bind(const Code& result, const model::Named<std::string>& captures) {
    for (const auto& [type, entity] : captures) {
      entities_[entity] = draft_.names.claim(entity);
      const Code captured = language_.method(result, "captured", {Language::text(type)});
      statements_.push_back(language_.assign(entities_[entity], captured));
    }
  }

  Code write_call(const model::Call& call) {
    const model::Action& action = *draft_.model.find_action(call.action);
    Entries inputs;
    for (const model::Requirement& requirement : action.requirements) {
      inputs.emplace_back(requirement.name, variable_for(call, requirement));
    }
    Translator translator(language_);
    for (const model::Param& param : action.params) {
      const Value* value = model::lookup(call.params, param.name);
      const bool is_ambiguous =
          model::lookup(inputs, param.name) || param.name.starts_with("params.");
      inputs.emplace_back((is_ambiguous ? "params." : "") + param.name,
                          translator.literal(value ? *value : param.simplest()).code);
    }
    Codes actor;
    if (call.actor) actor.emplace_back(actor_variable(*call.actor));
    if (!call.actor && !inputs.empty()) actor.push_back(language_.null());
    return function_for(action) + language_.arguments(actor, inputs);
  }

  std::string actor_variable(const std::string& name) const {
    const auto actor = draft_.model.find_actor(name);
    if (!actor) throw Error(fmt::format("the model has no actor called '{}'", name));
    return draft_.actors.at(actor->name());
  }

  std::string variable_for(const model::Call& call, const model::Requirement& requirement) const {
    const std::string* bound = model::lookup(call.refs, requirement.name);
    if (bound && draft_.model.find_role(requirement.type)) return actor_variable(*bound);
    if (bound && entities_.contains(*bound)) return entities_.at(*bound);
    throw Error(fmt::format("step {} ({}) needs a '{}' that no earlier step captures", index_ + 1,
                            call.action, requirement.name));
  }

  std::string function_for(const model::Action& action) {
    const auto [known, is_new] = actions_.try_emplace(action.name);
    if (is_new) {
      known->second = draft_.names.claim(action.name);
      const Formula request = write_request(language_, action);
      draft_.definitions.push_back(
          language_.define_action(known->second, action.name, request.parameters, request.body));
    }
    return known->second;
  }

  Draft& draft_;
  Language& language_;
  Codes statements_;
  std::size_t index_ = 0;
  // The variables that stand for the sequence's entities and the model's actions.
  std::map<std::string, std::string> entities_;
  std::map<std::string, std::string> actions_;
};

}  // namespace

void write_steps(Draft& draft) {
  const Codes statements = StepWriter(draft).write();
  draft.definitions.push_back(draft.language.define_steps(statements));
}

}  // namespace rook::regression
