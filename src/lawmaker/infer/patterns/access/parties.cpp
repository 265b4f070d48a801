#include "infer/patterns/access/parties.h"

namespace rook::lawmaker::infer {
namespace {

const Vocabulary grants(
    "share invite grant assign delegate gift join member collaborator editor ownership publish "
    "visibility public permission promote handover");
const Vocabulary publications("publish");

// Whether the action is about the type, something that it is made under, or nothing in particular.
bool concerns(const Behaviour& behaviour, const Shape& shape, const Knowledge& knowledge) {
  auto things = behaviour.required();
  std::erase_if(things, [&](const Subject& one) {
    return knowledge.model.find_role(one.shape->type) != nullptr;
  });
  const auto is_nested = [&](const Behaviour& maker) {
    return maker.creates(&shape) && !maker.required().empty();
  };
  return things.empty() || std::ranges::count(things, &shape, &Subject::shape) > 0 ||
         std::ranges::any_of(knowledge.behaviours, is_nested);
}

}  // namespace

bool is_kept_out(const std::string& role, const Shape& shape, const Knowledge& knowledge) {
  std::size_t refusals = 0;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto subjects = behaviour.required();
    if (!behaviour.only_reads() || subjects.size() != 1 || subjects[0].shape != &shape) continue;
    // The trial gives `owner: self` to what it saw refused to strangers.
    if (subjects[0].requirement->owner == model::Requirement::Owner::self &&
        behaviour.action->roles == std::vector{role})
      return true;
    for (const Attempt& attempt : behaviour.attempts) {
      const Value* actor = attempt.after("actor");
      const Value* before = attempt.before(subjects[0].name);
      if (actor == nullptr || *actor->find("_role") != Value(role) ||
          !attempt.is_foreign(subjects[0].name))
        continue;
      if (before == nullptr || is_gone(*before)) continue;
      if (attempt.call().ok) return false;
      if (attempt.call().status == 403 || attempt.call().status == 404) ++refusals;
    }
  }
  return refusals > 0;
}

const model::Role* owning_role(const Shape& shape, const Knowledge& knowledge) {
  std::vector<std::string> makers;
  for (const Behaviour& maker : knowledge.behaviours) {
    if (!maker.creates(&shape)) continue;
    if (maker.action->roles.empty()) return nullptr;
    for (const std::string& name : maker.action->roles) {
      if (std::ranges::count(makers, name) == 0) makers.push_back(name);
    }
  }
  for (const std::string& name : makers) {
    const model::Role* role = knowledge.model.find_role(name);
    if (role->count > 1 && !role->shared &&
        (makers.size() == 1 || is_kept_out(name, shape, knowledge)))
      return role;
  }
  return nullptr;
}

std::vector<std::string> grantors(const Shape& shape, const model::Role& role,
                                  const Knowledge& knowledge) {
  std::vector<std::string> names;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto& requirements = behaviour.action->requirements;
    const bool names_a_user = std::ranges::any_of(requirements, [&](const auto& required) {
      return knowledge.model.find_role(required.type) != nullptr;
    });

    if (behaviour.only_reads() || !concerns(behaviour, shape, knowledge)) continue;
    // An organiser who publishes an event does not publish its buyers' orders.
    const bool is_anothers = std::ranges::count(behaviour.action->roles, role.name) == 0 &&
                             behaviour.required(&shape).empty();
    if (is_anothers && behaviour.words.has(publications)) continue;
    if (behaviour.words.has(grants) || (names_a_user && !behaviour.takes_amount())) {
      names.push_back(behaviour.name());
    }
  }
  return names;
}

bool has_two_parties(const Shape& shape, const model::Role& role, const Knowledge& knowledge) {
  for (const Behaviour& maker : knowledge.behaviours) {
    if (!maker.creates(&shape)) continue;
    for (const Subject& parent : maker.required()) {
      if (parent.shape->type != role.name && owning_role(*parent.shape, knowledge) != &role)
        continue;
      const auto foreign = [&](const Attempt& attempt) { return attempt.is_foreign(parent.name); };
      if (std::ranges::any_of(maker.accepted, foreign)) return true;
    }
  }
  return false;
}

bool was_first_party(const Attempt& attempt, const Subject& subject) {
  if (attempt.is_foreign(subject.name)) return false;
  const Moment& now = *attempt.moment;
  const auto is_anothers = [&](const auto& ref) {
    const Value* parent = now.after(ref.second);
    return parent != nullptr && *parent->find("_owner") != Value(attempt.call().actor.value_or(""));
  };
  for (const search::RecordedStep& step : now.recording->steps) {
    for (const model::Call& call : step.record.step.calls) {
      const std::string* made = model::lookup(call.captures, subject.shape->type);
      if (made != nullptr && *made == attempt.entity(subject.name))
        return std::ranges::any_of(call.refs, is_anothers);
    }
  }
  return false;
}

bool is_among_colleagues(const Shape& shape, const Knowledge& knowledge) {
  const auto compares_groups = [](const Guard& guard) {
    return guard.test == Guard::Test::unequal && phrase_of(guard.left).has(vocabulary::groups);
  };
  const auto refuses_other_groups = [](const Sentence& sentence) {
    return sentence.is_refusal() && sentence.words.has(vocabulary::groups);
  };
  bool goes_by_groups = false;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    for (const Subject& subject : behaviour.required(&shape)) {
      const auto is_refused = [&](const Attempt& attempt) {
        const Value* before = attempt.before(subject.name);
        return attempt.is_foreign(subject.name) && before != nullptr && !is_gone(*before) &&
               (attempt.call().status == 403 || attempt.call().status == 404);
      };
      if (subject.requirement->owner == model::Requirement::Owner::self ||
          std::ranges::any_of(behaviour.attempts, is_refused)) {
        return false;
      }
      goes_by_groups = goes_by_groups ||
                       std::ranges::any_of(behaviour.handler.guards, compares_groups) ||
                       std::ranges::any_of(behaviour.sentences, refuses_other_groups);
    }
  }
  return goes_by_groups;
}

}  // namespace rook::lawmaker::infer
