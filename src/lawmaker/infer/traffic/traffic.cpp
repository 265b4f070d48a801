#include "infer/traffic/traffic.h"

#include <algorithm>
#include <set>

namespace rook::lawmaker::infer {
namespace {

const Value* find_entity(const search::RecordedStep& step, const std::string& name) {
  const auto found = std::ranges::find(step.entities, name, &engine::Entity::name);
  return found == step.entities.end() ? nullptr : &found->value;
}

std::set<std::string> types_of(const model::Model& model) {
  std::set<std::string> types;
  for (const auto& role : model.roles) {
    types.insert(role.name);
  }
  for (const auto& action : model.actions) {
    for (const auto& capture : action.captures) {
      types.insert(capture.type);
    }
  }
  return types;
}

Value all_of(const std::set<std::string>& types, const std::vector<engine::Entity>& entities) {
  Value::Map lists;
  for (const std::string& type : types) {
    Value::List present;
    for (const engine::Entity& entity : entities) {
      if (entity.type == type && !entity.gone) present.push_back(entity.value);
    }
    lists.emplace_back(type, std::move(present));
  }
  return lists;
}

void add_to_history(Value::List& history, const Moment& moment) {
  if (moment.step().record.step.is_fault()) return;
  const bool in_group = moment.kind() == model::Step::Kind::parallel;
  for (std::size_t member = 0; member < moment.calls().size(); ++member) {
    const model::Call& call = moment.calls()[member];
    history.emplace_back(Value::Map{
        {"action", call.action},
        {"actor", call.actor ? Value(*call.actor) : Value()},
        {"params", call.params},
        {"refs", Value::Map(call.refs.begin(), call.refs.end())},
        {"captures", Value::Map(call.captures.begin(), call.captures.end())},
        {"group", in_group ? Value(moment.index) : Value()},
        {"response", moment.step().responses[member]},
    });
  }
}

void mark_dealings_with_oneself(std::vector<Moment>& moments, const model::Model& model) {
  std::set<std::pair<std::string, std::string>> other_parties;  // Actions and required names.
  for (const Moment& moment : moments) {
    for (const model::Call& call : moment.calls()) {
      for (const model::Requirement& required : model.find_action(call.action)->requirements) {
        const std::string* bound = model::lookup(call.refs, required.name);
        if (call.ok && model.find_role(required.type) != nullptr && bound != nullptr &&
            *bound != call.actor) {
          other_parties.emplace(call.action, required.name);
        }
      }
    }
  }
  for (Moment& moment : moments) {
    if (moment.kind() != model::Step::Kind::single) continue;
    const model::Call& call = moment.calls().front();
    moment.is_with_oneself = std::ranges::any_of(call.refs, [&](const auto& ref) {
      return ref.second == call.actor && other_parties.contains({call.action, ref.first});
    });
  }
}

bool was_answered(const search::RecordedStep& step) {
  return step.responses.size() >= step.record.step.calls.size() &&
         std::ranges::none_of(step.responses, &Value::is_null);
}

}  // namespace

const Value* Moment::after(const std::string& entity) const {
  return find_entity(step(), entity);
}

const Value* Moment::before(const std::string& entity) const {
  return index == 0 ? nullptr : find_entity(recording->steps[index - 1], entity);
}

bool Moment::is_ordinary() const {
  if (kind() != model::Step::Kind::single) return kind() == model::Step::Kind::restart;
  if (is_with_oneself) return false;
  std::set<std::string> entities;
  for (const auto& [name, entity] : calls().front().refs) {
    if (!entities.insert(entity).second) return false;
  }
  return true;
}

std::string Attempt::entity(const std::string& name) const {
  if (const std::string* required = model::lookup(call().refs, name)) return *required;
  if (const std::string* captured = model::lookup(call().captures, name)) return *captured;
  return name == "actor" ? call().actor.value_or("") : "";
}

bool Attempt::is_foreign(const std::string& name) const {
  const Value* bound = after(name);
  const Value* owner = bound != nullptr ? bound->find("_owner") : nullptr;
  return owner != nullptr && owner->is_text() && owner->as_text() != call().actor;
}

std::vector<Moment> moments_of(const model::Model& model,
                               const std::vector<search::Recording>& recordings) {
  const auto types = types_of(model);
  std::vector<Moment> moments;
  for (const search::Recording& recording : recordings) {
    Value::List history;
    Value earlier = all_of(types, {});
    // The readings after the step at which a sequence stopped are incomplete.
    const std::size_t incomplete = recording.stop ? 1 : 0;
    for (std::size_t index = 0; index + incomplete < recording.steps.size(); ++index) {
      const search::RecordedStep& step = recording.steps[index];
      if (!was_answered(step)) break;
      Moment moment{&recording, index, all_of(types, step.entities), earlier};
      add_to_history(history, moment);
      moment.history = history;
      moment.lacks_before = std::ranges::any_of(step.entities, [&](const engine::Entity& entity) {
        return entity.role != nullptr && entity.reader != nullptr &&
               moment.before(entity.name) == nullptr;
      });
      earlier = moment.all;
      moments.push_back(std::move(moment));
    }
  }
  mark_dealings_with_oneself(moments, model);
  return moments;
}

bool is_gone(const Value& entity) {
  const Value* gone = entity.find("_gone");
  return gone != nullptr && *gone == Value(true);
}

}  // namespace rook::lawmaker::infer
