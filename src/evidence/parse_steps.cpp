#include "parse_steps.h"

#include <fmt/format.h>

#include <map>

#include "rook/model/fit.h"
#include "rook/support/text.h"

namespace rook::evidence {
namespace {

using StepKind = model::Step::Kind;

model::Named<std::string> parse_names(const std::optional<JsonCursor>& map) {
  model::Named<std::string> names;
  if (!map) return names;
  for (const auto& [key, name] : map->entries()) {
    names.emplace_back(key, name.text());
  }
  return names;
}

model::Call parse_call(const JsonCursor& json) {
  model::Call call{.action = json.get("action").text(),
                   .refs = parse_names(json.find("refs")),
                   .captures = parse_names(json.find("captures"))};
  if (const auto actor = json.find("actor")) call.actor = actor->text();
  if (const auto params = json.find("params")) {
    for (const auto& [name, value] : params->entries()) {
      call.params.emplace_back(name, value.value());
    }
  }
  if (const auto status = json.find("status")) call.status = status->integer(100, 999);
  const auto ok = json.find("ok");
  call.ok = ok ? ok->boolean() : call.status && *call.status / 100 == 2;
  return call;
}

class StepParser {
 public:
  explicit StepParser(const model::Model* model) : model_(model) {}

  void add(const JsonCursor& json) {
    model::Step step;
    std::vector<JsonCursor> calls{json};
    if (const auto fault = json.find("fault")) {
      step.kind = parse_fault(*fault);
      calls.clear();
    } else if (const auto members = json.find("parallel")) {
      step.kind = StepKind::parallel;
      calls = members->items();
      if (calls.size() < 2 || calls.size() > model::max_group_size) {
        members->fail(fmt::format("a parallel group has 2 to 4 members, not {}", calls.size()));
      }
      step.offsets_us = parse_offsets(json.find("offsets_us"), calls.size());
    }
    for (const JsonCursor& call : calls) {
      step.calls.push_back(parse_call(call));
      if (model_ != nullptr) fit(step.calls.back(), call);
    }
    for (const model::Call& call : step.calls) {
      for (const auto& [type, name] : call.captures) {
        types_.emplace(name, type);
      }
    }
    steps_.push_back(std::move(step));
  }

  model::Sequence take() { return std::move(steps_); }

 private:
  StepKind parse_fault(const JsonCursor& fault) const {
    if (fault.text() == "restart") return StepKind::restart;
    if (fault.text() != "retry") {
      fault.fail(fmt::format("unknown fault '{}'", fault.text()),
                 suggest(fault.text(), {"restart", "retry"}));
    }
    if (!steps_.empty() && steps_.back().kind == StepKind::retry) return StepKind::retry;
    if (steps_.empty() || steps_.back().kind != StepKind::single) {
      fault.fail("a retry must come straight after a single request");
    }
    const std::string& action = steps_.back().calls.front().action;
    if (model_ != nullptr && !model_->find_action(action)->idempotent) {
      fault.fail(fmt::format("the retry cannot be applied: '{}' is not idempotent", action),
                 "the action needs `idempotent: true` in the model");
    }
    return StepKind::retry;
  }

  static std::vector<int> parse_offsets(const std::optional<JsonCursor>& json,
                                        std::size_t members) {
    std::vector<int> offsets;
    if (!json) return offsets;
    for (const JsonCursor& offset : json->items()) {
      offsets.push_back(static_cast<int>(offset.integer(0, model::max_offset_us)));
    }
    if (offsets.size() != members) json->fail("'offsets_us' needs one number for each member");
    return offsets;
  }

  void fit(model::Call& call, const JsonCursor& json) const {
    if (const auto misfit = model::find_misfit(*model_, call)) {
      json.fail(misfit->message, misfit->hint, misfit->key);
    }
    const model::Action& action = *model_->find_action(call.action);
    if (call.actor) {
      call.actor = model_->find_actor(*call.actor)->name();
    } else if (!action.roles.empty()) {
      call.actor = model_->find_role(action.roles.front())->actor_name(0);
    }
    for (const model::Requirement& requirement : action.requirements) {
      std::string* name = model::lookup(call.refs, requirement.name);
      if (name == nullptr) {
        json.fail(fmt::format("'{}' requires '{}', which this step does not bind", action.name,
                              requirement.name),
                  "add it to the step's \"refs\"", "refs");
      }
      const auto actor = model_->find_actor(*name);
      const auto captured = types_.find(*name);
      if (actor && actor->role->name == requirement.type) {
        *name = actor->name();
      } else if (captured == types_.end() || captured->second != requirement.type) {
        json.fail(fmt::format("no earlier step captures '{}' as {}", *name, requirement.type), "",
                  "refs/" + requirement.name);
      }
    }
  }

  const model::Model* model_;
  model::Sequence steps_;
  std::map<std::string, std::string> types_;  // Of the entities captured so far.
};

}  // namespace

model::Sequence parse_steps(const JsonCursor& steps, const model::Model* model) {
  const auto items = steps.items();
  if (items.empty() || std::ssize(items) > model::max_steps_in_sequence) {
    steps.fail(fmt::format("a counterexample has 1 to {} steps",
                           with_thousands(model::max_steps_in_sequence)));
  }
  StepParser parser(model);
  for (const JsonCursor& item : items) {
    parser.add(item);
  }
  return parser.take();
}

}  // namespace rook::evidence
