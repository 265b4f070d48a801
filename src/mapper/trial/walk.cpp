#include "trial/walk.h"

#include <algorithm>

#include "rook/value/json.h"
#include "trial/readers.h"

namespace rook::mapper::trial {
namespace {

using engine::Entity;
using model::DraftAction;
using Owner = model::Requirement::Owner;

class Walker final : public engine::StepSource {
 public:
  Walker(Ledger& ledger, const WalkPlan& plan, Random& random)
      : ledger_(ledger), plan_(plan), random_(random), opening_(plan.opening) {}

  std::optional<model::Step> next(engine::Situation& situation) override;
  void observe(const engine::StepRecord& record, const engine::World& world) override;

  // The action that was offered last, unless it got as far as being observed.
  const std::string& unobserved() const { return unobserved_; }

 private:
  std::optional<model::Call> choose(const engine::World& world);
  std::optional<model::Call> draw(const DraftAction& action, const engine::World& world);
  const Entity* draw_entity(const engine::World& world, const std::string& type,
                            const model::Call& call);
  std::string draw_actor(const std::string& role);
  Value draw_value(const model::Param& param, const std::vector<const Entity*>& bound);

  Ledger& ledger_;
  const WalkPlan& plan_;
  Random& random_;
  Recital opening_;
  std::string unobserved_;
  int moves_ = 0;
  int goal_tries_left_ = 2;
  bool is_goal_ = false;
  bool has_arrived_ = false;
};

std::string Walker::draw_actor(const std::string& role) {
  const model::DraftRole& found = *ledger_.find_role(role);
  return actor_name(found, static_cast<int>(random_.below(static_cast<std::size_t>(found.count))));
}

// The later an entity was made, the likelier it is, so that a walk stays with one and gets far.
const Entity* Walker::draw_entity(const engine::World& world, const std::string& type,
                                  const model::Call& call) {
  // The goal may be to bring back what was deleted.
  const bool takes_gone = is_goal_ && random_.chance(0.7);
  const Entity* chosen = nullptr;
  for (const Entity& entity : world.entities()) {
    if (entity.type != type || (entity.gone && !takes_gone)) continue;
    const auto binds_it = [&](const auto& ref) { return ref.second == entity.name; };
    if (std::ranges::any_of(call.refs, binds_it)) continue;
    if (chosen == nullptr || random_.chance(0.6)) chosen = &entity;
  }
  return chosen;
}

Value Walker::draw_value(const model::Param& param, const std::vector<const Entity*>& bound) {
  if (param.kind == model::Param::Kind::choice) return random_.pick(param.choices);
  if (!param.is_numeric()) {
    const std::size_t length = modest_value(param).as_text().size();
    return std::string(length, static_cast<char>('a' + random_.below(3)));
  }
  std::vector<Value> values{modest_value(param), modest_value(param), param.high};
  for (const Entity* entity : bound) {
    for (const auto& [name, value] : entity->value.as_map()) {
      const auto number = Number::parse(to_plain_text(value));
      // An id differs from one run to the next.
      if (number && !squeezed(name).ends_with("id") && !entity->captured.find(name) &&
          param.in_range(*number)) {
        values.emplace_back(*number);
      }
    }
  }
  return random_.pick(values);
}

std::optional<model::Call> Walker::draw(const DraftAction& action, const engine::World& world) {
  model::Call call{.action = action.name};
  if (!action.roles.empty()) call.actor = draw_actor(random_.pick(action.roles));
  std::vector<const Entity*> bound;
  for (const model::DraftRequirement& requirement : action.requirements) {
    if (ledger_.find_role(requirement.type) != nullptr) {
      const bool is_self = requirement.owner == Owner::self && call.actor;
      call.refs.emplace_back(requirement.name,
                             is_self ? *call.actor : draw_actor(requirement.type));
      continue;
    }
    const Entity* entity = draw_entity(world, requirement.type, call);
    if (entity == nullptr) return std::nullopt;
    const model::DraftRole* role = entity->owner ? ledger_.role_of(*entity->owner) : nullptr;
    const bool owner_may = role != nullptr && std::ranges::count(action.roles, role->name) > 0;
    const bool as_owner = requirement.owner == Owner::self || random_.chance(0.7);
    if (bound.empty() && owner_may && as_owner) call.actor = entity->owner;
    call.refs.emplace_back(requirement.name, entity->name);
    bound.push_back(entity);
  }
  for (const model::Param& param : action.params) {
    call.params.emplace_back(param.name, draw_value(param, bound));
  }
  return call;
}

std::optional<model::Call> Walker::choose(const engine::World& world) {
  is_goal_ = plan_.goal != nullptr && goal_tries_left_ > 0;
  if (is_goal_) {
    --goal_tries_left_;
    return plan_.goal_call ? opening_.translate(*plan_.goal_call) : draw(*plan_.goal, world);
  }
  ++moves_;
  std::vector<double> weights;
  for (const DraftAction* move : plan_.moves) {
    const bool starts_over = move->requirements.empty() && !move->captures.empty();
    weights.push_back(starts_over || move->request.method == "DELETE" ? 0.25 : 1);
  }
  return draw(*plan_.moves[random_.weighted(weights)], world);
}

std::optional<model::Step> Walker::next(engine::Situation& situation) {
  std::optional<model::Step> step;
  if (!opening_.is_finished()) {
    step = opening_.next(situation);
  } else {
    const int length = plan_.moves.empty() ? 0 : plan_.length;
    const auto has_more = [&] { return moves_ < length || (plan_.goal && goal_tries_left_ > 0); };
    while (!step && !has_arrived_ && has_more()) {
      if (auto call = choose(situation.world())) step = {.calls = {std::move(*call)}};
    }
  }
  unobserved_ = step ? step->calls.front().action : "";
  return step;
}

void Walker::observe(const engine::StepRecord& record, const engine::World& world) {
  unobserved_.clear();
  if (!opening_.is_finished()) return opening_.observe(record, world);
  if (!record.step.calls.front().ok) return;
  has_arrived_ = is_goal_;
  goal_tries_left_ = 1;
}

std::set<std::string> types_of(const DraftAction& action) {
  std::set<std::string> types;
  for (const auto& requirement : action.requirements) {
    types.insert(requirement.type);
  }
  for (const auto& capture : action.captures) {
    types.insert(capture.type);
  }
  return types;
}

}  // namespace

Run walk(Ledger& ledger, const WalkPlan& plan, Random& random) {
  std::set<std::string> actions;
  for (const model::Call& call : plan.opening) {
    actions.insert(call.action);
  }
  for (const DraftAction* move : plan.moves) {
    actions.insert(move->name);
  }
  if (plan.goal != nullptr) actions.insert(plan.goal->name);

  Walker walker(ledger, plan, random);
  const Probe probe{.variant = plan.goal, .readers = ledger.working_readers()};
  Run run = ledger.rig.run(ledger.slice(actions, probe), walker);
  if (run.stopped_by(engine::Stop::Cause::model_error) && !walker.unobserved().empty()) {
    Standing& standing = ledger.standing(walker.unobserved());
    if (standing.works()) {
      standing.obstacle =
          "it does not fit every state: " + ledger.describe_trouble(run.stop->message);
    }
  } else if (model::DraftReader* reader = reader_at_fault(ledger, run)) {
    mend_reader(ledger, *reader, run);
  }
  return run;
}

std::vector<const DraftAction*> neighbours_of(Ledger& ledger, const DraftAction& action) {
  constexpr std::size_t most_neighbours = 16;
  const std::set<std::string> own = types_of(action);
  std::set<std::string> ancestors;
  for (const std::string& type : own) {
    if (!ledger.recipes.contains(type)) continue;
    for (const model::Call& call : ledger.recipes.at(type)) {
      ancestors.merge(types_of(ledger.action(call.action)));
    }
  }
  const auto section = [](const DraftAction& of) {
    return of.request.target.substr(0, of.request.target.find('/', 1));
  };
  std::vector<std::pair<int, const DraftAction*>> ranked;
  for (const DraftAction* other : ledger.working_actions()) {
    if (other->request.method == "GET" || other->name == action.name) continue;
    int closeness = section(*other) == section(action) ? 1 : 0;
    for (const std::string& type : types_of(*other)) {
      closeness += (own.contains(type) ? 2 : 0) + (ancestors.contains(type) ? 2 : 0);
    }
    ranked.emplace_back(closeness, other);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& pair) { return pair.first; });
  ranked.resize(std::min(ranked.size(), most_neighbours));
  std::vector<const DraftAction*> neighbours;
  for (const auto& pair : ranked) {
    neighbours.push_back(pair.second);
  }
  return neighbours;
}

}  // namespace rook::mapper::trial
