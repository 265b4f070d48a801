#include "infer/patterns/patterns.h"

// No two entities overlap or share a value, and no list repeats an item, where that is ruled out.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary starts("start from begin check_in checkin arrival since");
const Vocabulary ends("end until to finish check_out checkout departure");
const Vocabulary clashes("overlap clash double_book already_booked is_taken");
const Vocabulary duplicates("unique duplicate already_exists taken in_use already_registered");
const Vocabulary distinctness("different distinct unique");
const Vocabulary several("capacity units quantity rooms count stock");
const Vocabulary queued("waiting waitlisted pending requested draft");
const Vocabulary coordinates("date day time slot row room night");

bool points_to_parent(const Field& field, const Knowledge& knowledge) {
  return std::ranges::any_of(knowledge.shapes, [&](const Shape& parent) {
    const std::string key = key_of(parent.type);
    return knowledge.model.find_role(parent.type) == nullptr &&
           (field.key == key || field.key == key + "id");
  });
}

std::string same_in_both(const Field& field, const Subject& subject) {
  return conjunction({field.present_in("other"), field.present_in(subject.name),
                      fmt::format("{} == {}", field.of("other"), field.of(subject.name))});
}

// The other entities that stand as the subject does: same parent, same day, same state. Empty if
// the action names a parent that the readings do not show.
std::string peers_of(const Subject& subject, const Behaviour& behaviour, const Field* apart_from,
                     const Knowledge& knowledge) {
  std::vector<std::string> alike{fmt::format("other._name != {}._name", subject.name)};
  bool has_parent = false;
  for (const Field& field : subject.shape->fields) {
    const bool is_parent = points_to_parent(field, knowledge);
    has_parent = has_parent || is_parent;
    const bool places_it = field.words.has(coordinates) && !field.words.has(starts) &&
                           !field.words.has(ends) &&
                           !field.words.has(Vocabulary("created updated"));
    if (&field == apart_from) continue;
    if (is_parent || places_it || field.is_status() || field.kind == Field::Kind::flag) {
      alike.push_back(same_in_both(field, subject));
    }
  }
  if (!has_parent && subject.is_new && !behaviour.required().empty()) return "";
  if (!has_parent && apart_from != nullptr) {
    alike.push_back(fmt::format("other._owner == {}._owner", subject.name));
  }
  return fmt::format("all.{}.filter(other, {})", subject.shape->type, conjunction(alike));
}

// Requests that only wait their turn may clash, and so may those that are called off.
std::string is_in_force(const Subject& subject) {
  const Field* status = subject.shape->status();
  if (status == nullptr) return "";
  std::vector<Value> idle = status->values;
  std::erase_if(idle, [](const Value& value) {
    const Phrase words(value.as_text());
    return !words.has(queued) && !words.has(vocabulary::dead_states);
  });
  return idle.empty() ? "" : fmt::format("!({})", is_one_of(status->of(subject.name), idle));
}

const Field* find_edge(const Shape& shape, const Vocabulary& names) {
  const auto found = std::ranges::find_if(shape.fields, [&](const Field& field) {
    return field.words.has(names) && !field.optional &&
           (field.kind == Field::Kind::number || field.kind == Field::Kind::text);
  });
  return found == shape.fields.end() ? nullptr : &*found;
}

Grounds grounds_against_overlap(const Behaviour& behaviour) {
  Grounds grounds;
  for (const Sentence& sentence : behaviour.sentences) {
    if (sentence.permits(clashes)) return {};
    const bool forbids = sentence.is_refusal() || sentence.words.has(vocabulary::negations);
    if (forbids && sentence.words.has(clashes)) grounds.add(Support::stated, sentence.citation);
  }
  for (const Guard& guard : behaviour.handler.guards) {
    const Phrase words = phrase_of(guard.statement->tokens);
    if (!words.has(clashes)) continue;
    // A guard that counts the overlaps allows some.
    if (guard.is_ordering() && words.has(several)) return {};
    grounds.add(Support::stated, guard.statement->citation);
  }
  return grounds;
}

void propose_no_overlap(const Behaviour& behaviour, const Subject& subject,
                        const Knowledge& knowledge, Docket& docket) {
  const Field* start = find_edge(*subject.shape, starts);
  const Field* end = find_edge(*subject.shape, ends);
  if (start == nullptr || end == nullptr || start == end) return;
  if (!subject.is_new && !behaviour.changes(start) && !behaviour.changes(end)) return;
  const std::string peers = peers_of(subject, behaviour, nullptr, knowledge);
  if (peers.empty()) return;
  const auto time_of = [](const Field* field, const std::string& entity) {
    // Times of day, such as 09:30, are in order as text.
    const bool has_date =
        field->kind == Field::Kind::text && field->values[0].as_text().size() >= 10;
    return has_date ? fmt::format("seconds({})", field->of(entity)) : field->of(entity);
  };
  const std::string type = spoken(subject.shape->type);
  docket.consider({.id = fmt::format("{} never overlaps", behaviour.name()),
                   .text = fmt::format("After {}, the {} overlaps no other {} of its kind.",
                                       behaviour.name(), type, type),
                   .scope = {behaviour.name()},
                   .when = {"response.ok", is_in_force(subject)},
                   .check = fmt::format("{}.all(other, {} <= {} || {} <= {})", peers,
                                        time_of(end, "other"), time_of(start, subject.name),
                                        time_of(end, subject.name), time_of(start, "other")),
                   .grounds = grounds_against_overlap(behaviour)});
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
  const std::string peers = peers_of(subject, behaviour, &field, knowledge);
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
