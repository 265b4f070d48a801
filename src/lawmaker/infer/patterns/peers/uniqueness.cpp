#include "infer/patterns/peers/peers.h"

// No two entities overlap or share a value, and no list repeats an item, where that is ruled out.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary bookings("booking reservation appointment rental shift");
const Vocabulary clashes(
    "overlap clash double_book already_booked is_booked already_reserved is_taken already_taken");
const Vocabulary duplicates("unique duplicate already_exists taken in_use already_registered");
const Vocabulary distinctness("different distinct unique");
const Vocabulary several("capacity units quantity rooms count stock");

Grounds grounds_against_overlap(const Behaviour& behaviour) {
  Grounds grounds;
  for (const Sentence& sentence : behaviour.sentences) {
    if (sentence.permits(clashes)) return {};
    const bool forbids = sentence.is_refusal() || sentence.words.has(vocabulary::negations);
    if (forbids && sentence.words.has(clashes)) grounds.add(Support::stated, sentence.citation);
  }
  for (const Guard& guard : behaviour.handler.guards) {
    const Phrase words = phrase_of(guard.statement->tokens);
    const auto& body = guard.statement->body;
    if (!words.has(clashes) && (body.empty() || !phrase_of(body.front().tokens).has(clashes)))
      continue;
    // A guard that counts the overlaps allows some.
    if (guard.is_ordering() && words.has(several)) return {};
    grounds.add(Support::stated, guard.statement->citation);
  }
  return grounds;
}

void propose_no_overlap(const Behaviour& behaviour, const Subject& subject,
                        const Knowledge& knowledge, Docket& docket) {
  const auto [start, end] = period_of(*subject.shape);
  const Grounds grounds = grounds_against_overlap(behaviour);
  if (start == nullptr || (!grounds && !subject.shape->words.has(bookings))) return;
  if (!subject.is_new && !behaviour.changes(start) && !behaviour.changes(end)) return;
  // It may be the room or the guest that cannot be booked twice, so the rule takes both.
  const std::string peers =
      peers_of(subject, behaviour, {.owner = true, .parents = true}, knowledge);
  if (peers.empty()) return;
  const auto time_of = [](const Field* field, const std::string& entity) {
    // Times of day, such as 09:30, are in order as text.
    const bool has_date =
        field->kind == Field::Kind::text && field->values[0].as_text().size() >= 10;
    return has_date ? fmt::format("seconds({})", field->of(entity)) : field->of(entity);
  };
  const std::string type = spoken(subject.shape->type);
  docket.consider(
      {.id = fmt::format("{} never overlaps", behaviour.name()),
       .text = fmt::format("After {}, the {} overlaps no other {} of the same owner and place.",
                           behaviour.name(), type, type),
       .scope = {behaviour.name()},
       .when = {"response.ok", is_in_force(subject)},
       .check = fmt::format("{}.all(other, {} <= {} || {} <= {})", peers, time_of(end, "other"),
                            time_of(start, subject.name), time_of(end, subject.name),
                            time_of(start, "other")),
       .grounds = grounds});
}

void propose_unique(const Behaviour& behaviour, const Subject& subject, const Field& field,
                    const Knowledge& knowledge, Docket& docket) {
  const bool is_sent = std::ranges::any_of(
      behaviour.action->params,
      [&](const model::Param& param) { return key_of(param.name) == field.key; });
  if (!is_sent || field.kind == Field::Kind::list) return;
  if (!subject.is_new && !behaviour.changes(&field)) return;
  Grounds grounds;
  for (const Sentence& sentence : behaviour.sentences) {
    const bool forbids = sentence.is_refusal() || !sentence.words.has(vocabulary::negations);
    if (forbids && sentence.words.has(duplicates) && sentence.words.mentions(field.words) &&
        (sentence.is_refusal() || sentence.words.has(distinctness))) {
      grounds.add(Support::stated, sentence.citation);
    }
  }
  for (const Sentence& sentence : field.sentences) {
    if (sentence.words.has(Vocabulary("unique")) && !sentence.words.has(vocabulary::negations)) {
      grounds.add(Support::stated, sentence.citation);
    }
  }
  const std::string peers =
      peers_of(subject, behaviour, {.owner = true, .parents = true}, knowledge);
  if (!grounds || peers.empty()) return;
  docket.consider(
      {.id = fmt::format("{} keeps {} unique", behaviour.name(), field.name),
       .text = fmt::format("After {}, no other {} has the same {}.", behaviour.name(),
                           spoken(subject.shape->type), spoken(field.name)),
       .scope = {behaviour.name()},
       .when = {"response.ok", is_in_force(subject)},
       .check = fmt::format("!{}.exists(other, {})", peers, same_in_both(field, subject)),
       .grounds = grounds});
}

Grounds grounds_against_repeats(const Field& list, const Field& item, const Knowledge& knowledge) {
  Grounds grounds;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (!behaviour.changes(&list)) continue;
    for (const Guard& guard : behaviour.handler.guards) {
      const bool looks_it_up = guard.test == Guard::Test::among && guard.provisos.empty() &&
                               !guard.right.empty() && key_of(guard.right.back().text) == list.key;
      if (looks_it_up && item.path.empty()) grounds.add(guard);
    }
    for (const Sentence& sentence : behaviour.sentences) {
      const auto mark = sentence.words.find(distinctness);
      const Phrase& named = item.path.empty() ? list.words : item.words;
      if (mark && sentence.words.from(mark->end, 1).mentions(named)) {
        grounds.add(Support::implied, sentence.citation);
      }
    }
  }
  return grounds;
}

void propose_no_repeats(const Shape& shape, const Field& list, const Knowledge& knowledge,
                        Docket& docket) {
  for (const Field& item : list.items) {
    const Grounds grounds = grounds_against_repeats(list, item, knowledge);
    if (!grounds || item.optional) continue;
    const std::string all = list.of(shape.type);
    const std::string values =
        item.path.empty() ? all : fmt::format("{}.map(each, {})", all, item.of("each"));
    docket.consider({.id = fmt::format("{} {} are distinct", shape.type, list.name),
                     .text = fmt::format("No {} is among {}'s {} twice.",
                                         item.path.empty() ? "item" : spoken(item.name),
                                         with_article(shape.type), spoken(list.name)),
                     .kind = model::RuleKind::state,
                     .scope = {shape.type},
                     .when = {list.present_in(shape.type)},
                     .check = fmt::format("size(distinct({})) == size({})", values, all),
                     .grounds = grounds});
  }
}

}  // namespace

void propose_uniqueness(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    for (const Subject& subject : behaviour.subjects) {
      propose_no_overlap(behaviour, subject, knowledge, docket);
      for (const Field& field : subject.shape->fields) {
        propose_unique(behaviour, subject, field, knowledge, docket);
      }
    }
  }
  for (const Shape& shape : knowledge.shapes) {
    for (const Field& list : shape.fields) {
      propose_no_repeats(shape, list, knowledge, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
