#include <fmt/format.h>

#include <algorithm>

#include "execution.h"

// The part of Execution that binds a step's calls to entities, sends them and captures.
namespace rook::engine {
namespace {

using Owner = model::Requirement::Owner;
using StepKind = model::Step::Kind;

bool mentions(const expr::Expression& expression, std::string_view name) {
  return std::ranges::any_of(expression.references(), [&](const expr::Reference& reference) {
    return reference.path[0] == name;
  });
}

bool owner_fits(Owner wanted, const std::optional<std::string>& owner,
                const std::optional<std::string>& actor) {
  return wanted == Owner::any || (wanted == Owner::self) == (owner == actor);
}

}  // namespace

const Entity* Execution::resolve(const std::string& name) {
  if (const Entity* entity = world_.find(name)) return entity;
  const auto id = context_.model().find_actor(name);
  if (!id) return nullptr;
  const Entity& actor = messenger_.actor(*id);
  readings_.read(world_.at(actor.index));
  return &actor;
}

bool Execution::admits(const model::Requirement& requirement, const std::string& candidate,
                       const model::Call& call) {
  const Entity* entity = world_.find(candidate);
  if (!owner_fits(requirement.owner, entity != nullptr ? entity->owner : candidate, call.actor)) {
    return false;
  }
  if (!requirement.where) return true;

  const expr::Expression& where = *requirement.where;
  expr::Scope scope(&messenger_.scope());
  for (const auto& [name, bound] : call.refs) {
    if (name != requirement.name && mentions(where, name)) scope.bind(name, resolve(bound)->value);
  }
  if (mentions(where, "actor")) {
    scope.bind("actor", call.actor ? resolve(*call.actor)->value : Value());
  }
  if (mentions(where, requirement.name)) scope.bind(requirement.name, resolve(candidate)->value);
  try {
    return where.test(scope);
  } catch (const Error& error) {
    const Error located(fmt::format("`where: {}`: {}", where.source(), error.what()), error.hint());
    throw messenger_.model_error(located, context_.model().find_action(call.action)->request);
  }
}

bool Execution::can_bind(const model::Call& call) {
  const model::Model& model = context_.model();
  const model::Action& action = *model.find_action(call.action);
  const auto exists = [&](const model::Requirement& requirement) {
    const std::string* name = model::lookup(call.refs, requirement.name);
    if (name == nullptr) return false;
    if (const Entity* entity = world_.find(*name)) {
      return entity->type == requirement.type && !entity->superseded;
    }
    const auto actor = model.find_actor(*name);
    return actor && actor->role->name == requirement.type;
  };
  if (!std::ranges::all_of(action.requirements, exists)) return false;
  return options_.replay || std::ranges::all_of(action.requirements, [&](const auto& requirement) {
           return admits(requirement, *model::lookup(call.refs, requirement.name), call);
         });
}

bool Execution::keep_runnable(StepRecord& record) {
  model::Step& step = record.step;
  if (step.kind == StepKind::restart && !target_.instance().can_restart()) {
    throw Stopped{{.cause = Stop::Cause::fault_impossible,
                   .message = "a `restart` fault needs an app that rook started",
                   .hint = "Leave out --base-url, so that rook starts the app from `app.start`."}};
  }
  if (step.kind == StepKind::restart) return true;
  if (step.kind == StepKind::retry) {
    // A stored retry belongs to the stored step before it, which may have been skipped.
    return repeatable_ && trace_.steps.back().position + 1 == record.position;
  }

  model::Step runnable;
  for (std::size_t member = 0; member < step.calls.size(); ++member) {
    if (!can_bind(step.calls[member])) continue;
    record.members.push_back(member);
    runnable.calls.push_back(std::move(step.calls[member]));
    if (!step.offsets_us.empty()) runnable.offsets_us.push_back(step.offsets_us[member]);
  }
  if (runnable.calls.size() > 1) {
    runnable.kind = StepKind::parallel;
  } else {
    runnable.offsets_us.clear();
  }
  step = std::move(runnable);
  return !step.calls.empty();
}

SentCall Execution::bind(model::Call& call) {
  SentCall sent{.action = context_.model().find_action(call.action)};
  if (call.actor) sent.actor = resolve(*call.actor);

  model::Named<std::string> refs;
  for (const auto& requirement : sent.action->requirements) {
    const Entity* entity = resolve(*model::lookup(call.refs, requirement.name));
    sent.required.emplace_back(requirement.name, entity);
    refs.emplace_back(requirement.name, entity->name);
  }
  Value::Map params;
  for (const auto& param : sent.action->params) {
    const Value* given = model::lookup(call.params, param.name);
    params.emplace_back(param.name, given != nullptr ? *given : param.simplest());
  }
  call.refs = std::move(refs);
  call.params = params;
  sent.params = std::move(params);
  return sent;
}

bool Execution::is_serial_step() const {
  return serial_ != nullptr && serial_->step == trace_.steps.size();
}

std::vector<Reply> Execution::send_serially(std::vector<Outgoing>& members) {
  // A member that is left out counts as refused.
  std::vector<Reply> replies(members.size(), Reply{.outcome = Outcome::refused});
  auto pause = serial_->pause_before;
  for (const std::size_t member : serial_->members) {
    if (member >= members.size()) continue;
    sleep_for(std::exchange(pause, serial_->pause_between));
    replies[member] = messenger_.send(members[member]);
  }
  sleep_for(serial_->pause_after);
  return replies;
}

void Execution::send_calls(StepRecord& record, std::vector<SentCall> calls) {
  std::vector<Outgoing> outgoing;
  for (const SentCall& call : calls) {
    expr::Scope scope(&messenger_.scope());
    scope.bind("params", call.params);
    for (const auto& [name, entity] : call.required) {
      scope.bind(name, entity->value);
    }
    outgoing.push_back(messenger_.prepare(call.action->request, call.actor, std::move(scope)));
  }

  std::vector<Reply> replies;
  if (outgoing.size() == 1) {
    replies.push_back(messenger_.send(outgoing.front()));
  } else if (is_serial_step()) {
    replies = send_serially(outgoing);
  } else {
    replies = messenger_.send_together(outgoing, record.step.offsets_us);
    const auto resent = std::ranges::count_if(replies, &Reply::was_resent);
    record.was_split = resent > 0 && resent < std::ssize(replies);
  }

  sent_ = std::move(calls);
  for (std::size_t member = 0; member < sent_.size(); ++member) {
    const Reply& reply = replies[member];
    model::Call& call = record.step.calls[member];
    call.ok = reply.outcome == Outcome::accepted;
    call.status = reply.answered() ? std::optional(reply.response.status) : std::nullopt;
    sent_[member].outcome = reply.outcome;
    sent_[member].response = reply.to_value();
    record.exchanges.push_back(summarise(outgoing[member], reply));
  }
  for (std::size_t member = 0; member < sent_.size(); ++member) {
    model::Call& call = record.step.calls[member];
    const auto stored_names = std::exchange(call.captures, {});
    if (call.ok) capture(call, sent_[member], outgoing[member], stored_names);
  }

  repeatable_.reset();
  if (sent_.size() == 1 && sent_.front().action->idempotent) repeatable_ = outgoing.front();
}

void Execution::capture(model::Call& call, SentCall& sent, const Outgoing& outgoing,
                        const model::Named<std::string>& stored_names) {
  expr::Scope scope(&outgoing.scope);
  scope.bind("response", sent.response);
  for (const auto& [type, fields] : sent.action->captures) {
    Value captured = messenger_.evaluate(fields, scope, sent.action->request);
    Entity* entity = world_.find_same(type, captured, call.actor);
    if (entity != nullptr && (entity->gone || was_just_deleted(*entity))) {
      entity->gone = true;
      entity->superseded = true;
      entity->refresh();
      entity = nullptr;
    }
    if (entity != nullptr) {
      entity->captured = overlay(entity->captured, captured);
      entity->refresh();
    } else {
      const std::string* stored = options_.replay ? model::lookup(stored_names, type) : nullptr;
      entity = &world_.add(type, std::move(captured), call.actor, stored != nullptr ? *stored : "");
    }
    sent.captured.emplace_back(type, entity);
    call.captures.emplace_back(type, entity->name);
  }
}

// No reading comes between a group's members, so an id that one frees and another takes would
// otherwise bring the deleted entity back.
bool Execution::was_just_deleted(const Entity& entity) const {
  return sent_.size() > 1 && std::ranges::any_of(sent_, [&](const SentCall& call) {
           return call.outcome == Outcome::accepted && call.action->request.method == "DELETE" &&
                  !call.required.empty() && call.required.back().second == &entity;
         });
}

void Execution::send_again(StepRecord& record) {
  const Reply reply = messenger_.send(*repeatable_);
  record.exchanges.push_back(summarise(*repeatable_, reply));
  sent_.front().outcome = reply.outcome;
  sent_.front().response = reply.to_value();
  repeatable_.reset();
}

}  // namespace rook::engine
