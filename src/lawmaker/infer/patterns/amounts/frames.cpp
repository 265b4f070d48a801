#include "infer/patterns/patterns.h"

// An action that changes one entity leaves the others of its type alone.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary copyings("copy clone duplicate fork");
// Giving one entity such a value takes it from another.
const Vocabulary rankings("default primary position rank order index current active main selected");

bool is_in_loop(const Statement& statement) {
  for (const Statement* around = &statement; around != nullptr; around = around->parent) {
    if (around->is_loop()) return true;
  }
  return false;
}

// A copy is a thing of its own, so what is done to it does not reach the original.
const Sentence* promise_of_copies(const Shape& shape, const Knowledge& knowledge) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (!behaviour.creates(&shape) || behaviour.required(&shape).empty()) continue;
    for (const Sentence& sentence : behaviour.sentences) {
      if (!sentence.is_refusal() && sentence.words.has(copyings)) return &sentence;
    }
  }
  return nullptr;
}

Grounds grounds_of(const Behaviour& behaviour, const Subject& subject, const Field& field) {
  const auto writers = behaviour.handler.writers_of(field.key);
  Grounds grounds;
  if (behaviour.addresses(subject) && writers.size() == 1 && !is_in_loop(*writers.front())) {
    grounds.add(Support::implied, writers.front()->citation);
  }
  return grounds;
}

// Whether it proposed a rule.
bool propose_for(const Shape& shape, const Field& field, const Knowledge& knowledge,
                 Docket& docket) {
  Candidate candidate{.id = fmt::format("other {}s keep their {}", shape.type, field.name),
                      .when = {"response.ok"}};
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto subjects = behaviour.required(&shape);
    if (subjects.size() != 1 || subjects[0].name != shape.type) continue;
    const Grounds grounds = grounds_of(behaviour, subjects[0], field);
    if (!grounds || !behaviour.changes(&field) || behaviour.action->params.empty()) continue;
    candidate.scope.push_back(behaviour.name());
    candidate.grounds.add(grounds);
  }
  if (candidate.scope.empty()) return false;
  if (const Sentence* promise = promise_of_copies(shape, knowledge)) {
    candidate.grounds.add(Support::stated, promise->citation);
  } else if (field.kind == Field::Kind::text) {
    return false;
  }
  candidate.when.push_back(fmt::format("size(all.{}) > 1", shape.type));
  candidate.text = fmt::format("The {} of other {}s is untouched by {}.", spoken(field.name),
                               spoken(shape.type), listed(candidate.scope, "or"));
  candidate.check = fmt::format(
      "before.all.{0}.all(was, was._name == {0}._name || "
      "all.{0}.all(now, now._name != was._name || {1} == {2}))",
      shape.type, field.of("now"), field.of("was"));
  return docket.consider(candidate);
}

}  // namespace

void propose_frames(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    for (const Field& field : shape.fields) {
      const bool holds_content = field.is_quantity() || field.kind == Field::Kind::list ||
                                 (field.kind == Field::Kind::text && !field.is_status());
      if (!holds_content || field.optional || field.words.has(rankings)) continue;
      if (field.words.ends_with(vocabulary::labels)) continue;
      // One field shows a write to the wrong entity, but a copy may share any of them.
      if (propose_for(shape, field, knowledge, docket) &&
          promise_of_copies(shape, knowledge) == nullptr)
        break;
    }
  }
}

}  // namespace rook::lawmaker::infer
