#include "infer/patterns/amounts/bound.h"

// A field keeps to a number that the description gives.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary request_limit_words("per each at_a_time at_once in_one page");

// A limit that a request's schema shares holds for what is sent, and not for what becomes of it.
bool is_sent(const openapi::Schema* schema, const Knowledge& knowledge) {
  return std::ranges::any_of(knowledge.description->operations, [&](const auto& operation) {
    return operation.body && operation.body->schema != nullptr &&
           std::ranges::count(operation.body->schema->properties, schema,
                              &openapi::Property::schema) > 0;
  });
}

Candidate limit_on(const Shape& shape, const Field& field, const std::string& limit) {
  return {.id = fmt::format("{} {} within limit", shape.type, field.name),
          .text = fmt::format("{}'s {} is always {}.", with_article(shape.type), spoken(field.name),
                              limit),
          .kind = model::RuleKind::state,
          .scope = {shape.type},
          .when = {field.present_in(shape.type)}};
}

void propose_declared(const Shape& shape, const Field& field, const Knowledge& knowledge,
                      Docket& docket) {
  const openapi::Schema& schema = *field.schema;
  std::vector<std::string> checks;
  std::vector<std::string> limits;
  const auto add = [&](const Number& limit, std::string_view symbol, std::string_view words) {
    checks.push_back(fmt::format("{} {} {}", field.of(shape.type), symbol, limit.to_string()));
    limits.push_back(fmt::format("{} {}", words, limit.to_string()));
  };
  // A minimum of zero is among the bounds, and a vast maximum is only that of a machine word.
  if (schema.minimum && schema.minimum->sign() > 0) add(*schema.minimum, ">=", "at least");
  if (schema.maximum && *schema.maximum < Number::power_of_ten(9)) {
    add(*schema.maximum, "<=", "at most");
  }
  // A field that no action changes only echoes a request, whose range has a rule of its own.
  const auto changes_it = [&](const Behaviour& behaviour) { return behaviour.changes(&field); };
  if (checks.empty() || is_sent(&schema, knowledge)) return;
  if (std::ranges::none_of(knowledge.behaviours, changes_it)) return;
  Candidate candidate = limit_on(shape, field, listed(limits, "and"));
  candidate.check = conjunction(checks);
  candidate.grounds.add(Support::stated,
                        fmt::format("description, {}: {}", field.place, listed(limits, "and")));
  docket.consider(candidate);
}

std::optional<Number> ceiling_in(const Sentence& sentence, const Shape& shape, const Field& field,
                                 bool attached) {
  const auto limiting = read_limit(sentence);
  if (!limiting || sentence.is_refusal() || sentence.words.has(request_limit_words))
    return std::nullopt;
  const Phrase unit = limiting->limit.from(1, 1);
  const bool in_its_unit = unit.mentions(field.words);
  const bool of_this_type = limiting->limited.mentions(shape.words);
  const bool named_before = attached || (of_this_type && limiting->limited.find_exact(field.words));
  const bool fits =
      (in_its_unit && (attached || of_this_type)) || (unit.size() == 0 && named_before);
  return fits ? limiting->limit.leading_number() : std::nullopt;
}

void propose_worded(const Shape& shape, const Field& field, const Knowledge& knowledge,
                    Docket& docket) {
  const auto sentences = knowledge.sentences_on(shape, field);
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    const auto most = ceiling_in(*sentences[index], shape, field, index < field.sentences.size());
    if (!most) continue;
    const bool is_list = field.kind == Field::Kind::list;
    Candidate candidate = limit_on(
        shape, field, fmt::format("at most {}{}", most->to_string(), is_list ? " long" : ""));
    const std::string value = field.of(shape.type);
    candidate.check = fmt::format("{} <= {}", is_list ? fmt::format("size({})", value) : value,
                                  most->to_string());
    const bool of_requests = field.schema != nullptr && is_sent(field.schema, knowledge);
    candidate.grounds.add(of_requests ? Support::implied : Support::stated,
                          sentences[index]->citation);
    docket.consider(candidate);
    return;
  }
}

}  // namespace

void propose_limits(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    for (const Field& field : shape.fields) {
      if (field.is_quantity() && field.schema != nullptr) {
        propose_declared(shape, field, knowledge, docket);
      }
      if (field.is_quantity() || field.kind == Field::Kind::list) {
        propose_worded(shape, field, knowledge, docket);
      }
    }
  }
}

}  // namespace rook::lawmaker::infer
