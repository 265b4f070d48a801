#include <fmt/ranges.h>

#include "infer/patterns/amounts/ranges.h"
#include "infer/patterns/patterns.h"
#include "infer/traffic/ways.h"

// A number outside the range that the app declares is refused.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary leniency("clamp cap round ignore truncate");
const Vocabulary positives("positive above_zero greater_than_zero");

struct Limit {
  std::string symbol;  // A value that stands so to the number is refused.
  Number number;
  Grounds grounds;

  bool refuses(const Number& value) const {
    if (value == number) return symbol.ends_with('=');
    return symbol.starts_with('<') == (value < number);
  }
};

bool sends(const model::ValueTemplate& value, const model::Param& param) {
  if (value.kind != model::ValueTemplate::Kind::text || !value.text.is_single_expression()) {
    return false;
  }
  const std::string& source = value.text.source();
  const auto references = value.references();
  return references.size() == 1 && source.find_first_of("+-*/?") == std::string::npos &&
         references[0].path == std::vector<std::string>{"params", param.name};
}

// The name under which a param goes out unchanged, and its schema if there is one.
struct Slot {
  std::string name;
  const openapi::Schema* schema = nullptr;
};

const openapi::Schema* member_of(const openapi::Schema* schema, const std::string& name) {
  const openapi::Property* property = schema != nullptr ? schema->find(name) : nullptr;
  return property != nullptr ? property->schema : nullptr;
}

std::optional<Slot> slot_in(const model::ValueTemplate& value, const Slot& here,
                            const model::Param& param) {
  if (sends(value, param)) return here;
  for (std::size_t index = 0; index < value.items.size(); ++index) {
    Slot inner{here.name, here.schema != nullptr ? here.schema->items : nullptr};
    if (index < value.keys.size()) {
      inner = {value.keys[index].source(), member_of(here.schema, value.keys[index].source())};
    }
    if (auto found = slot_in(value.items[index], inner, param)) return found;
  }
  return std::nullopt;
}

std::optional<Slot> slot_of(const Behaviour& behaviour, const model::Param& param) {
  const model::Request& request = behaviour.action->request;
  const openapi::Operation* operation = behaviour.operation;
  const openapi::Schema* body =
      operation != nullptr && operation->body ? operation->body->schema : nullptr;
  for (const auto& [name, value] : request.form) {
    if (sends(value, param)) return Slot{name.source(), member_of(body, name.source())};
  }
  return slot_in(request.json, {"", body}, param);
}

bool is_amount(const Slot& slot) {
  const Phrase words(slot.name);
  return words.has(vocabulary::money) || words.has(vocabulary::goods);
}

void add_declared(std::vector<Limit>& limits, const Behaviour& behaviour, const Slot& slot) {
  const openapi::Schema& schema = *slot.schema;
  const auto add = [&](const std::string& symbol, const Number& number, Support support,
                       const std::string& keyword) {
    limits.push_back({symbol, number});
    limits.back().grounds.add(
        support, fmt::format("description, {}: {} has {}", behaviour.place, slot.name, keyword));
  };
  // Descriptions often declare more than their apps enforce, which is no fault in the logic; but
  // a negative amount turns an action into its opposite.
  if (schema.minimum) {
    const std::string keyword = "minimum " + schema.minimum->to_string();
    add(schema.excludes_minimum ? "<=" : "<", *schema.minimum, Support::implied, keyword);
    if (schema.minimum->sign() >= 0 && is_amount(slot)) add("<", 0, Support::stated, keyword);
  }
  if (schema.maximum) {
    add(schema.excludes_maximum ? ">=" : ">", *schema.maximum, Support::implied,
        "maximum " + schema.maximum->to_string());
  }
}

void add_guarded(std::vector<Limit>& limits, const Behaviour& behaviour, const Slot& slot) {
  const auto is_slot = [&](Tokens side) {
    const auto accesses = accesses_in(side);
    return accesses.size() == 1 && accesses[0].key == key_of(slot.name) &&
           (accesses[0].receiver.empty() || reads_request(accesses[0])) &&
           !has_any(side, {"+", "-", "*", "/", "length"});
  };
  for (const Guard& guard : behaviour.handler.guards) {
    if (!guard.is_ordering() || !guard.provisos.empty()) continue;
    if (!is_slot(guard.right) || guard.left.size() != 1) continue;
    if (guard.left[0].kind != Token::Kind::number) continue;
    // The code may count in cents what is sent in units, so only the sign is sure to be the same.
    const bool at_zero = !is_zero(guard.left) || guard.test == Guard::Test::at_least;
    limits.push_back({at_zero ? "<=" : "<", 0});
    limits.back().grounds.add(guard);
  }
  for (const Sentence& sentence : behaviour.sentences) {
    const Phrase& words = sentence.words;
    if (!words.has(positives) || !words.mentions(Phrase(slot.name))) continue;
    if (!sentence.is_unconditional() || words.has(Vocabulary("negative"))) continue;
    limits.push_back({"<", 0});
    limits.back().grounds.add(Support::stated, sentence.citation);
  }
}

bool is_enforced(const Limit& limit, const Behaviour& behaviour, const model::Param& param) {
  std::vector<Attempt> beyond = behaviour.attempts;
  std::erase_if(beyond, [&](const Attempt& attempt) {
    const Value* value = model::lookup(attempt.call().params, param.name);
    return value == nullptr || !value->is_number() || !limit.refuses(value->as_number());
  });
  return !beyond.empty() &&
         std::ranges::none_of(beyond, [](const Attempt& attempt) { return attempt.call().ok; });
}

// Those that an edge of the param passes, if they are stated or the traffic shows them enforced.
std::vector<Limit> limits_of(const Behaviour& behaviour, const model::Param& param) {
  const auto slot = slot_of(behaviour, param);
  if (!slot || !std::ranges::all_of(param.edges, &Value::is_number)) return {};
  std::vector<Limit> limits;
  if (slot->schema != nullptr) {
    if (Phrase(slot->schema->description).has(leniency)) return {};
    add_declared(limits, behaviour, *slot);
  }
  add_guarded(limits, behaviour, *slot);
  std::erase_if(limits, [&](const Limit& limit) {
    const bool reached = std::ranges::any_of(
        param.edges, [&](const Value& edge) { return limit.refuses(edge.as_number()); });
    return !reached ||
           (limit.grounds.support != Support::stated && !is_enforced(limit, behaviour, param));
  });
  return limits;
}

// Of the limits on one side, the one that refuses most.
const Limit* widest(const std::vector<Limit>& limits, char side) {
  const Limit* best = nullptr;
  for (const Limit& limit : limits) {
    if (limit.symbol[0] != side) continue;
    if (best == nullptr || limit.refuses(best->number)) best = &limit;
  }
  return best;
}

}  // namespace

Grounds grounds_against_negatives(const Behaviour& behaviour, const model::Param& param) {
  Grounds grounds;
  for (const Limit& limit : limits_of(behaviour, param)) {
    if (limit.refuses(-1)) grounds.add(limit.grounds);
  }
  return grounds;
}

void propose_ranges(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (behaviour.only_reads()) continue;
    std::vector<std::string> breaches;
    model::Sequence way;
    Grounds grounds;
    for (const model::Param& param : behaviour.action->params) {
      const auto limits = param.is_numeric() ? limits_of(behaviour, param) : std::vector<Limit>();
      for (const Limit* limit : {widest(limits, '<'), widest(limits, '>')}) {
        if (limit == nullptr) continue;
        if (way.empty() && limit->refuses(-1))
          way = way_to_send(behaviour.accepted, param.name, -1, knowledge.model);
        breaches.push_back(fmt::format("{} {} {}", model::member_expression("params", param.name),
                                       limit->symbol, limit->number.to_string()));
        grounds.add(Support::stated, limit->grounds.citations.front());
      }
    }
    if (breaches.empty()) continue;
    docket.consider(
        {.id = behaviour.name() + " checks its range",
         .text = fmt::format("The app refuses {} with a number out of range.", behaviour.name()),
         .scope = {behaviour.name()},
         .when = {fmt::to_string(fmt::join(breaches, " || "))},
         .check = "!response.ok",
         .grounds = grounds,
         .may_always_break = true,
         .way_there = way});
  }
}

}  // namespace rook::lawmaker::infer
