#include "call_picker.h"

#include <algorithm>

namespace rook::search {
namespace {

using engine::Entity;

constexpr CallPicker::Style exploring{.focus = 4, .takes_edges = true};
constexpr CallPicker::Style following{.focus = 30};

constexpr std::size_t candidates_compared = 12;
constexpr std::size_t most_draws = 40;

double novelty(int visits) {
  return 1.0 / ((1 + visits) * (1 + visits));
}

bool is_complete(const model::Action& action, const model::Call& call) {
  return call.refs.size() == action.requirements.size() && (call.actor || action.roles.empty());
}

}  // namespace

std::vector<double> CallPicker::action_weights(bool for_group) const {
  const auto is_at_hand = [&](const model::Requirement& requirement) {
    return model_.find_role(requirement.type) != nullptr ||
           std::ranges::count(notebook_.world().entities(), requirement.type, &Entity::type) > 0;
  };
  // If the sequence's own subset of actions is stuck, any action will do.
  for (const bool only_enabled : {true, false}) {
    std::vector<double> weights;
    for (const model::Action& action : model_.actions) {
      // Its partner could change what makes a call one that must be refused.
      const bool may_race = action.parallel && !action.expect_refused;
      const bool is_open = (!only_enabled || plan_.enabled[weights.size()]) &&
                           (!for_group || may_race) &&
                           std::ranges::all_of(action.requirements, is_at_hand);
      weights.push_back(is_open ? action.weight * crowding(action) : 0);
    }
    if (std::ranges::any_of(weights, [](double weight) { return weight > 0; })) return weights;
  }
  return {};
}

// Every entity is read after every step, so one more of what there is already has to earn its keep.
double CallPicker::crowding(const model::Action& action) const {
  if (!guidance_.focus || action.captures.empty()) return 1;
  const auto is_alike = [&](const Entity& entity) {
    return entity.type == action.captures.front().type && !entity.gone;
  };
  const auto alike =
      static_cast<double>(std::ranges::count_if(notebook_.world().entities(), is_alike));
  if (alike == 0) return 2;
  return action.requirements.empty() ? 0.4 / alike : 0.8;
}

double CallPicker::attention(const Entity& entity, double focus) const {
  constexpr double when_gone = 0.2;
  const double recent =
      guidance_.focus ? focus * novelty(static_cast<int>(notebook_.age(entity))) : 0;
  return (entity.gone ? when_gone : 1) * (1 + recent);
}

std::vector<std::string> CallPicker::actors_of(const model::Role& role) const {
  std::vector<std::string> names;
  for (int index = 0; index < role.count; ++index) {
    names.push_back(role.actor_name(index));
    // Actors that have done nothing yet are all alike, so one stands for them all.
    if (guidance_.focus && notebook_.world().find(names.back()) == nullptr) break;
  }
  return names;
}

std::string CallPicker::draw_actor(const model::Action& action, double focus) {
  std::vector<std::string> names;
  std::vector<double> weights;
  for (const std::string& role : action.roles) {
    for (std::string& name : actors_of(*model_.find_role(role))) {
      double involvement = 1;
      for (const Entity& entity : notebook_.world().entities()) {
        if (entity.owner == name) involvement = std::max(involvement, attention(entity, focus));
      }
      names.push_back(std::move(name));
      weights.push_back(involvement);
    }
  }
  return names[random_.weighted(weights)];
}

std::optional<std::string> CallPicker::draw_entity(engine::Situation& situation,
                                                   const model::Requirement& requirement,
                                                   const model::Call& call, double focus) {
  std::vector<std::string> names;
  std::vector<double> weights;
  const auto was_bound = [&](const std::string& name) {
    return std::ranges::any_of(call.refs, [&](const auto& ref) { return ref.second == name; });
  };
  if (const model::Role* role = model_.find_role(requirement.type)) {
    names = actors_of(*role);
    if (std::ssize(names) < role->count && names.back() == call.actor) {
      names.push_back(role->actor_name(static_cast<int>(names.size())));
    }
    for (const std::string& name : names) {
      weights.push_back(guidance_.focus && name == call.actor ? 0.4 : 1);
    }
  } else {
    for (const Entity& entity : notebook_.world().entities()) {
      if (entity.type != requirement.type || entity.superseded) continue;
      names.push_back(entity.name);
      weights.push_back(attention(entity, was_bound(entity.name) ? 0 : focus));
    }
  }
  for (std::size_t tried = 0; tried < names.size(); ++tried) {
    const std::size_t index = random_.weighted(weights);
    if (situation.admits(requirement, names[index], call)) return names[index];
    weights[index] = 0;
  }
  return std::nullopt;
}

std::optional<Candidate> CallPicker::draw(engine::Situation& situation, const model::Call& given,
                                          const Style& style) {
  const double focus = style.focus;
  Candidate candidate{.action = model_.find_action(given.action), .call = given};
  const model::Action& action = *candidate.action;
  model::Call& call = candidate.call;
  if (!call.actor && !action.roles.empty()) call.actor = draw_actor(action, focus);

  call.refs.clear();
  for (const model::Requirement& requirement : action.requirements) {
    const std::string* named = model::lookup(given.refs, requirement.name);
    if (named != nullptr && !situation.admits(requirement, *named, call)) return std::nullopt;
    const auto entity =
        named != nullptr ? *named : draw_entity(situation, requirement, call, focus);
    if (!entity) return std::nullopt;
    call.refs.emplace_back(requirement.name, *entity);
  }
  for (const model::Param& param : action.params) {
    const bool is_open = model::lookup(call.params, param.name) == nullptr;
    if (param.kind != model::Param::Kind::choice || !is_open) continue;
    const bool takes_edge = style.takes_edges && !param.edges.empty() && random_.chance(0.1);
    call.params.emplace_back(param.name, random_.pick(takes_edge ? param.edges : param.choices));
  }
  candidate.setting = notebook_.setting_of(action, call);
  return candidate;
}

std::optional<Candidate> CallPicker::draw_any(engine::Situation& situation,
                                              const std::vector<double>& weights) {
  return draw(situation, {.action = model_.actions[random_.weighted(weights)].name}, exploring);
}

double CallPicker::usefulness(const Candidate& candidate) const {
  if (!guidance_.learning) return 1;
  const auto here = plan_.knowledge->odds(candidate.setting.kind);
  return here.useful * safety(candidate);
}

double CallPicker::safety(const Candidate& candidate) const {
  const double here = 1 - plan_.knowledge->odds(candidate.setting.kind).harmful;
  const double anywhere = 1 - plan_.knowledge->odds(candidate.setting.action).harmful;
  return here * here * anywhere * anywhere;
}

double CallPicker::promise(const Candidate& candidate) const {
  const Knowledge& knowledge = *plan_.knowledge;
  const double useful = knowledge.odds(candidate.setting.kind).useful;
  const double new_mix = novelty(knowledge.visits(candidate.setting.mix));
  const double new_order = novelty(knowledge.visits(candidate.setting.recent));
  const double as_progress = useful * (0.3 + new_mix + new_order);
  // A step that is always refused still gets a try wherever the past is new: the costly bugs are
  // steps that should have been refused.
  const double as_probe = (1 - useful) * (0.02 + 0.25 * new_mix + 0.25 * new_order);
  return (as_progress + as_probe) * safety(candidate);
}

std::optional<Candidate> CallPicker::pick(engine::Situation& situation) {
  const auto weights = action_weights(false);
  if (weights.empty()) return std::nullopt;

  const std::size_t wanted = guidance_.learning ? candidates_compared : 1;
  std::vector<Candidate> candidates;
  std::vector<double> promises;
  for (std::size_t draws = 0; draws < most_draws && candidates.size() < wanted; ++draws) {
    auto candidate = draw_any(situation, weights);
    if (!candidate) continue;
    promises.push_back(promise(*candidate));
    candidates.push_back(std::move(*candidate));
  }
  if (candidates.empty()) return std::nullopt;
  return std::move(candidates[random_.weighted(promises)]);
}

std::optional<Candidate> CallPicker::complete(engine::Situation& situation,
                                              const model::Call& given) {
  constexpr std::size_t wanted = 4;
  if (is_complete(*model_.find_action(given.action), given)) {
    return draw(situation, given, following);
  }
  std::vector<Candidate> candidates;
  std::vector<double> odds;
  for (std::size_t draws = 0; draws < most_draws && candidates.size() < wanted; ++draws) {
    // Where `owner: other` rules out the obvious actor, the others need their turn.
    auto candidate = draw(situation, given, draws < wanted * 2 ? following : Style{});
    if (!candidate) continue;
    odds.push_back(usefulness(*candidate));
    candidates.push_back(std::move(*candidate));
  }
  if (candidates.empty()) return std::nullopt;
  return std::move(candidates[random_.weighted(odds)]);
}

}  // namespace rook::search
