#include <algorithm>
#include <set>

#include "infer/knowledge.h"

namespace rook::lawmaker::infer {
namespace {

constexpr std::size_t most_readings = 3000;
constexpr std::size_t fewest_samples = 3;
// Below this share of its steps, an amount is not what an action moves a field by.
constexpr double usual_share = 0.7;

// Calls back with each entity of the type that was there both before and after the step.
template <typename Visit>
void for_each_survivor(const Moment& moment, const Shape& shape, Visit visit) {
  for (const engine::Entity& entity : moment.step().entities) {
    if (entity.type != shape.type || entity.gone) continue;
    const Value* before = moment.before(entity.name);
    if (before != nullptr && !is_gone(*before)) visit(*before, entity.value);
  }
}

bool differs(const Field& field, const Value& before, const Value& after) {
  const Value* then = field.in(&before);
  const Value* now = field.in(&after);
  return then != nullptr && now != nullptr ? *then != *now : then != now;
}

void mark_restless(Shape& shape, const std::vector<Moment>& moments) {
  std::size_t chances = 0;
  std::map<const Field*, std::size_t> changes;
  for (const Moment& moment : moments) {
    if (moment.kind() != model::Step::Kind::single || moment.calls().front().ok) continue;
    for_each_survivor(moment, shape, [&](const Value& before, const Value& after) {
      ++chances;
      for (const Field& field : shape.fields) {
        if (differs(field, before, after)) ++changes[&field];
      }
    });
  }
  for (Field& field : shape.fields) {
    field.restless = changes[&field] * 2 > chances;
  }
}

Shape observe_shape(const std::string& type, const std::vector<Moment>& moments) {
  Shape shape{.type = type, .words = Phrase(type)};
  for (const Moment& moment : moments) {
    for (const engine::Entity& entity : moment.step().entities) {
      if (entity.type != type) continue;
      shape.may_vanish = shape.may_vanish || entity.gone;
      if (!entity.reading.is_map() || shape.readings.size() == most_readings) continue;
      const Value* before = moment.before(entity.name);
      if (before == nullptr || *before != entity.value) shape.readings.push_back(entity.reading);
    }
  }
  shape.fields = fields_of(shape.readings);
  mark_restless(shape, moments);
  return shape;
}

bool deletes(const model::Action& action, const std::string& type) {
  return action.request.method == "DELETE" &&
         std::ranges::count(action.requirements, type, &model::Requirement::type) > 0;
}

void note_movements(Behaviour& behaviour, const Moment& moment, const Shape& shape) {
  for_each_survivor(moment, shape, [&](const Value& before, const Value& after) {
    if (before == after) return;
    for (const Field& field : shape.fields) {
      if (field.restless || !differs(field, before, after)) continue;
      Movement& movement = behaviour.movements[&field];
      const auto then = field.number_in(&before);
      const auto now = field.number_in(&after);
      if (!then || !now) continue;
      (*now > *then ? movement.rises : movement.falls) = true;
      movement.by_ones = movement.by_ones && (*now - *then).abs() == Number(1);
    }
  });
}

// Such a step cannot tell a field that counts steps from one that adds up their amounts.
bool sends_a_one(const Attempt& attempt) {
  return std::ranges::any_of(attempt.call().params,
                             [](const auto& param) { return param.second == Value(1); });
}

bool is_usual(const Effect& effect, const std::vector<Attempt>& accepted) {
  std::size_t samples = 0;
  std::size_t fits = 0;
  std::set<Number> amounts;
  for (const Attempt& attempt : accepted) {
    const auto then = effect.field->number_in(attempt.before(effect.subject.name));
    const auto now = effect.field->number_in(attempt.after(effect.subject.name));
    const Value* param = model::lookup(attempt.call().params, effect.param);
    if (!then || !now || !attempt.moment->is_ordinary()) continue;
    if (param != nullptr && !param->is_number()) continue;
    if (effect.param.empty() && sends_a_one(attempt)) continue;
    const Number amount = param != nullptr ? param->as_number() : Number(1);
    ++samples;
    if (*now - *then != amount * effect.sign) continue;
    ++fits;
    amounts.insert(amount);
  }
  const bool varied = effect.param.empty() || amounts.size() > 1;
  return varied && fits >= fewest_samples &&
         static_cast<double>(fits) >= usual_share * static_cast<double>(samples);
}

void note_effect(Behaviour& behaviour, const Subject& subject, const Field& field) {
  std::vector<std::string> amounts;
  for (const model::Param& param : behaviour.action->params) {
    if (param.kind != model::Param::Kind::text) amounts.push_back(param.name);
  }
  amounts.emplace_back();
  for (const std::string& amount : amounts) {
    for (const int sign : {1, -1}) {
      const Effect effect{subject, &field, sign, amount};
      if (is_usual(effect, behaviour.accepted)) return behaviour.effects.push_back(effect);
    }
  }
}

}  // namespace

std::deque<Shape> shapes_of(const model::Model& model, const std::vector<Moment>& moments) {
  std::deque<Shape> shapes;
  for (const model::Role& role : model.roles) {
    if (!role.shared) shapes.push_back(observe_shape(role.name, moments));
  }
  for (const model::Action& action : model.actions) {
    for (const model::Capture& capture : action.captures) {
      if (std::ranges::count(shapes, capture.type, &Shape::type) > 0) continue;
      Shape& shape = shapes.emplace_back(observe_shape(capture.type, moments));
      shape.may_vanish =
          shape.may_vanish || std::ranges::any_of(model.actions, [&](const model::Action& other) {
            return deletes(other, capture.type);
          });
    }
  }
  return shapes;
}

void observe(Behaviour& behaviour, const Knowledge& knowledge) {
  for (const Moment& moment : knowledge.moments) {
    if (moment.kind() != model::Step::Kind::single) continue;
    if (moment.calls().front().action != behaviour.name()) continue;
    behaviour.attempts.push_back({&moment});
    if (!moment.calls().front().ok) continue;
    behaviour.accepted.push_back({&moment});
    for (const Shape& shape : knowledge.shapes) {
      note_movements(behaviour, moment, shape);
    }
  }
  for (const Subject& subject : behaviour.subjects) {
    for (const Field* field : subject.shape->quantities()) {
      if (behaviour.changes(field)) note_effect(behaviour, subject, *field);
    }
  }
}

}  // namespace rook::lawmaker::infer
