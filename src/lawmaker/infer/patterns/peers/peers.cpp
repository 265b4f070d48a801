#include "infer/patterns/peers/peers.h"

namespace rook::lawmaker::infer {
namespace {

const Vocabulary starts("start from begin check_in checkin arrival since");
const Vocabulary ends("end until to finish check_out checkout departure");
const Vocabulary queued("waiting waitlisted waitlist queued pending requested draft");
const Vocabulary coordinates("date day time slot row room night");
const Vocabulary stamps("created updated modified");

bool points_to(const Field& field, const Shape& parent) {
  return field.key == key_of(parent.type) || field.key == key_of(parent.type) + "id";
}

bool points_to_a_parent(const Field& field, const Shape& shape, const Knowledge& knowledge) {
  return std::ranges::any_of(knowledge.shapes, [&](const Shape& parent) {
    return &parent != &shape && knowledge.model.find_role(parent.type) == nullptr &&
           points_to(field, parent);
  });
}

// A day, or a choice such as which desk, sets entities apart as a parent does.
bool places_it(const Field& field, const Behaviour& behaviour) {
  if (field.words.has(starts) || field.words.has(ends) || field.words.has(stamps)) return false;
  return field.words.has(coordinates) ||
         std::ranges::any_of(behaviour.action->params, [&](const model::Param& param) {
           return key_of(param.name) == field.key && (param.kind == model::Param::Kind::choice ||
                                                      field.words.ends_with(vocabulary::labels));
         });
}

const Field* find_edge(const Shape& shape, const Vocabulary& names) {
  const auto found = std::ranges::find_if(shape.fields, [&](const Field& field) {
    return field.words.has(names) && !field.optional &&
           (field.kind == Field::Kind::number || field.kind == Field::Kind::text);
  });
  return found == shape.fields.end() ? nullptr : &*found;
}

}  // namespace

std::string same_in_both(const Field& field, const Subject& subject) {
  return conjunction({field.present_in("other"), field.present_in(subject.name),
                      fmt::format("{} == {}", field.of("other"), field.of(subject.name))});
}

std::string peers_of(const Subject& subject, const Behaviour& behaviour, Likeness likeness,
                     const Knowledge& knowledge) {
  const auto& fields = subject.shape->fields;
  for (const Subject& parent : behaviour.required()) {
    const auto shows_it = [&](const Field& field) { return points_to(field, *parent.shape); };
    const bool matters = likeness.parents && parent.shape != subject.shape;
    if (matters && std::ranges::none_of(fields, shows_it)) return "";
  }
  std::vector<std::string> alike{fmt::format("other._name != {}._name", subject.name)};
  if (likeness.owner) alike.push_back(fmt::format("other._owner == {}._owner", subject.name));
  for (const Field& field : fields) {
    const bool is_state = field.is_status() || field.kind == Field::Kind::flag;
    const bool is_parent = points_to_a_parent(field, *subject.shape, knowledge);
    if (is_parent ? likeness.parents : is_state || places_it(field, behaviour)) {
      alike.push_back(same_in_both(field, subject));
    }
  }
  return fmt::format("all.{}.filter(other, {})", subject.shape->type, conjunction(alike));
}

std::string is_in_force(const Subject& subject) {
  const Field* status = subject.shape->status();
  if (status == nullptr) return "";
  std::vector<Value> idle = status->values;
  if (status->schema != nullptr && !status->schema->choices.empty()) idle = status->schema->choices;
  std::erase_if(idle, [](const Value& value) {
    const Phrase words(value.is_text() ? value.as_text() : "");
    return !words.has(queued) && !words.has(vocabulary::dead_states);
  });
  return idle.empty() ? "" : fmt::format("!({})", is_one_of(status->of(subject.name), idle));
}

Period period_of(const Shape& shape) {
  const Period period{find_edge(shape, starts), find_edge(shape, ends)};
  const bool is_whole =
      period.start != nullptr && period.end != nullptr && period.start != period.end;
  return is_whole ? period : Period{};
}

}  // namespace rook::lawmaker::infer
