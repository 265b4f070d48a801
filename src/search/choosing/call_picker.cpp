#include "choosing/call_picker.h"

#include <algorithm>
#include <span>

namespace rook::search {
namespace {

using engine::Entity;

constexpr CallPicker::Style exploring{.focus = 5, .takes_edges = true};
constexpr CallPicker::Style following{.focus = 30};

constexpr std::size_t most_actions_surveyed = 24;
constexpr std::size_t most_draws = 40;

bool is_complete(const model::Action& action, const model::Call& call) {
  return call.refs.size() == action.requirements.size() && (call.actor || action.roles.empty());
}

// Whether an action works on two entities of the type, as a transfer does.
bool comes_in_pairs(const model::Model& model, const std::string& type) {
  return std::ranges::any_of(model.actions, [&](const model::Action& action) {
    return std::ranges::count(action.requirements, type, &model::Requirement::type) > 1;
  });
}

}  // namespace

std::vector<double> CallPicker::action_weights(bool for_group) const {
  const auto is_at_hand = [&](const model::Requirement& requirement) {
    return model_.find_role(requirement.type) != nullptr ||
           std::ranges::count(notebook_.world().entities(), requirement.type, &Entity::type) > 0;
  };
  std::vector<double> weights;
  for (const model::Action& action : model_.actions) {
    // Its partner could change what makes a call one that must be refused.
    const bool may_race = action.parallel && !action.expect_refused;
    const bool is_open =
        (!for_group || may_race) && std::ranges::all_of(action.requirements, is_at_hand);
    weights.push_back(is_open ? action.weight * crowding(action, for_group) : 0);
  }
  return weights;
}

// Every entity is read after every step, so one more of what there is already has to earn its keep.
double CallPicker::crowding(const model::Action& action, bool for_group) const {
  if (!guidance_.focus || action.captures.empty()) return 1;
  const auto is_alike = [&](const Entity& entity) {
    return entity.type == action.captures.front().type && !entity.gone;
  };
  const auto alike =
      static_cast<double>(std::ranges::count_if(notebook_.world().entities(), is_alike));
  if (alike == 0) return 1;
  if (alike == 1 && comes_in_pairs(model_, action.captures.front().type)) return 0.3;
  if (action.requirements.empty()) return plan_.sociability / (alike * alike);
  if (for_group) return 1;
  return appraiser_.is_watched(hash_of(action.name)) ? 0.5 : (0.08 + plan_.sociability) / alike;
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

std::vector<Candidate> CallPicker::survey(engine::Situation& situation, bool for_group) {
  const auto weights = action_weights(for_group);
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    if (weights[index] > 0) open.push_back(index);
  }
  // Of a large model only a sample is looked at, drawn by weight.
  const bool is_sampled = open.size() > most_actions_surveyed;
  if (is_sampled) {
    open.resize(most_actions_surveyed);
    std::ranges::generate(open, [&] { return random_.weighted(weights); });
  }

  std::vector<Candidate> candidates;
  for (const std::size_t index : open) {
    const model::Action& action = model_.actions[index];
    const std::size_t first = candidates.size();
    const std::size_t wanted = has_many_ways(action) ? 2 : 1;
    for (int draws = 0; draws < 5 && candidates.size() < first + wanted; ++draws) {
      const Candidate* earlier = candidates.size() > first ? &candidates.back() : nullptr;
      auto candidate =
          draw(situation,
               draws < 3 && guidance_.learning ? sketch(action, earlier) : model::Call{action.name},
               exploring);
      if (candidate) candidates.push_back(std::move(*candidate));
    }
    for (Candidate& candidate : std::span(candidates).subspan(first)) {
      candidate.weight =
          (is_sampled ? 1 : weights[index]) / static_cast<double>(candidates.size() - first);
    }
  }
  return candidates;
}

// The first way to make a call is as the owner of an entity, and the second as someone else.
model::Call CallPicker::sketch(const model::Action& action, const Candidate* earlier) {
  model::Call call{.action = action.name};
  if (!guidance_.focus || action.roles.empty() || action.requirements.empty()) return call;
  if (earlier != nullptr) {
    for (int draws = 0;
         draws < 4 && call.actor.value_or(*earlier->call.actor) == earlier->call.actor; ++draws) {
      call.actor = draw_actor(action, 0);
    }
    return call;
  }

  const model::Requirement& subject = action.requirements.front();
  const auto& entities = notebook_.world().entities();
  std::vector<double> weights;
  for (const Entity& entity : entities) {
    const bool fits =
        entity.type == subject.type && entity.role == nullptr && entity.owner &&
        !entity.superseded &&
        std::ranges::count(action.roles, notebook_.world().find(*entity.owner)->type) > 0;
    weights.push_back(fits ? attention(entity, exploring.focus) : 0);
  }
  if (subject.owner == model::Requirement::Owner::other ||
      std::ranges::count(weights, 0.0) == std::ssize(weights))
    return call;
  const Entity& entity = entities[random_.weighted(weights)];
  call.actor = entity.owner;
  call.refs.emplace_back(subject.name, entity.name);
  return call;
}

bool CallPicker::has_many_ways(const model::Action& action) const {
  const auto is_many = [&](const std::string& role) { return model_.find_role(role)->count > 1; };
  return guidance_.learning && !action.requirements.empty() &&
         (action.requirements.size() > 1 || action.roles.size() > 1 ||
          std::ranges::any_of(action.roles, is_many));
}

std::optional<Candidate> CallPicker::pick(engine::Situation& situation, bool may_probe,
                                          double obsession) {
  auto candidates = survey(situation, false);
  if (candidates.empty()) return std::nullopt;
  std::vector<double> weights;
  weights.reserve(candidates.size());
  for (const Candidate& candidate : candidates) {
    weights.push_back(candidate.weight * appraiser_.promise(candidate, may_probe, obsession));
  }
  return std::move(candidates[random_.weighted(weights)]);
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
    odds.push_back(appraiser_.acceptance(*candidate));
    candidates.push_back(std::move(*candidate));
  }
  if (candidates.empty()) return std::nullopt;
  return std::move(candidates[random_.weighted(odds)]);
}

}  // namespace rook::search
