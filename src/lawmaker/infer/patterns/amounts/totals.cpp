#include <fmt/ranges.h>

#include <set>

#include "infer/patterns/amounts/list_sum.h"
#include "infer/patterns/patterns.h"

// A field equals the sum of a list, or of other fields.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary summing("sum add_up total_of equal plus minus less");
const Vocabulary totals("total subtotal sum");
const Vocabulary adjustments("plus minus less after including excluding rounded not floor least");

constexpr std::size_t most_quantities = 12;
constexpr std::size_t most_samples = 400;
constexpr std::size_t fewest_witnesses = 3;
constexpr std::size_t samples_to_give_up = 10;
constexpr double usual_share = 0.5;

// The sum of `left` is the sum of `right`.
struct Identity {
  std::vector<const Field*> left;
  std::vector<const Field*> right;
  std::optional<ListSum> list;  // On the right.
  double fit = 0;

  std::vector<const Field*> fields() const {
    auto all = left;
    all.insert(all.end(), right.begin(), right.end());
    if (list) all.push_back(list->list);
    return all;
  }
};

std::optional<Number> sum_of(const std::vector<const Field*>& fields, const Value& reading) {
  Number sum;
  for (const Field* field : fields) {
    const auto number = field->number_in(&reading);
    if (!number) return std::nullopt;
    sum = sum + *number;
  }
  return sum;
}

// The share of readings that bear it out; none if one of its fields is nearly always zero there.
double fit_of(const Identity& identity, const Shape& shape) {
  const auto fields = identity.fields();
  std::map<const Field*, std::size_t> witnesses;
  std::set<Number> sums;
  std::size_t samples = 0;
  std::size_t fits = 0;
  const std::size_t stride = shape.readings.size() / most_samples + 1;
  for (std::size_t index = 0; index < shape.readings.size(); index += stride) {
    const Value& reading = shape.readings[index];
    const auto left = sum_of(identity.left, reading);
    const auto right = sum_of(identity.right, reading);
    const auto items = identity.list ? identity.list->in(&reading) : Number(0);
    if (!left || !right || !items) continue;
    // Nearly every guess is wrong, and shows it at once.
    if (++samples == samples_to_give_up && fits == 0) return 0;
    if (*left != *right + *items) continue;
    ++fits;
    sums.insert(*left);
    for (const Field* field : fields) {
      if (field->number_in(&reading) != Number(0)) ++witnesses[field];
    }
  }
  const bool all_count = std::ranges::all_of(
      fields, [&](const Field* field) { return witnesses[field] >= fewest_witnesses; });
  return all_count && sums.size() > 2 ? static_cast<double>(fits) / static_cast<double>(samples)
                                      : 0;
}

std::vector<Identity> guesses_for(const Field* total, const Shape& shape) {
  auto others = shape.quantities();
  std::erase(others, total);
  others.resize(std::min(others.size(), most_quantities));
  std::vector<Identity> guesses;
  for (const ListSum& list : sums_in(shape)) {
    guesses.push_back({{total}, {}, list});
    for (const Field* other : others) {
      guesses.push_back({{total}, {other}, list});
      guesses.push_back({{total, other}, {}, list});
    }
  }
  for (auto first = others.begin(); first != others.end(); ++first) {
    for (auto second = first + 1; second != others.end(); ++second) {
      guesses.push_back({{total}, {*first, *second}});
      for (auto third = others.begin(); third != others.end(); ++third) {
        if (third > second) guesses.push_back({{total}, {*first, *second, *third}});
        if (third != first && third != second)
          guesses.push_back({{total, *third}, {*first, *second}});
      }
    }
  }
  return guesses;
}

// Whether the statement gives one of the fields its value from all the others, and nothing else.
bool is_formula(const Statement& statement, const Identity& identity, const Shape& shape) {
  const auto fields = identity.fields();
  const auto named = [&](const Field* field) { return statement.names(field->key); };
  if (statement.is_control() || !std::ranges::all_of(fields, named)) return false;
  const Tokens tokens = statement.tokens;
  if (has_any(tokens, {"max", "min", "round", "?", "if", "filter", "/", "<", ">"})) return false;
  const auto quantities = shape.quantities();
  const bool has_stranger = std::ranges::any_of(quantities, [&](const Field* other) {
    return named(other) && std::ranges::count(fields, other) == 0;
  });
  const auto operators = std::ranges::count_if(tokens, [](const Token& token) {
    return token.is_any({"+", "-", "sum"});
  });
  return !has_stranger && operators + (identity.list ? 1 : 2) == std::ssize(fields);
}

bool defines(const Statement& statement, const Field& field) {
  const auto& tokens = statement.tokens;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at + 1].is_any({"=", ":"}) && key_of(tokens[at].text) == field.key) return true;
  }
  return false;
}

// Whether no handler sets the formula's result in another way.
bool is_only_formula(const Statement& formula, const Identity& identity, const Shape& shape,
                     const Knowledge& knowledge) {
  auto results = identity.fields();
  std::erase_if(results, [&](const Field* field) { return !defines(formula, *field); });
  if (results.size() != 1) return false;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    for (const Statement* writer : behaviour.handler.writers_of(results.front()->key)) {
      if (!is_formula(*writer, identity, shape)) return false;
    }
  }
  return true;
}

// The line that adds to a total as its list grows, if nothing moves the total on its own.
const Statement* running_total(const Identity& identity, const Knowledge& knowledge) {
  const Field* total = identity.left.front();
  const bool is_a_total = total->words.has(totals) || (total->words.has(vocabulary::money) &&
                                                       !total->words.has(vocabulary::records));
  if (!identity.list || identity.fields().size() > 2 || !is_a_total) return nullptr;
  const Field* list = identity.list->list;
  const Statement* found = nullptr;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto writers = behaviour.handler.writers_of(total->key);
    const bool edits_list =
        behaviour.changes(list) || !behaviour.handler.writers_of(list->key).empty();
    if (!edits_list && (behaviour.changes(total) || !writers.empty())) return nullptr;
    for (const Statement* writer : writers) {
      if (has_any(writer->tokens, {"max", "min", "round", "?", "if", "/"})) return nullptr;
      if (found == nullptr && has_any(writer->tokens, {"+="})) found = writer;
    }
  }
  return found;
}

Grounds grounds_of(const Identity& identity, const Shape& shape, const Knowledge& knowledge) {
  Grounds grounds;
  const auto fields = identity.fields();
  for (const Field* topic : fields) {
    for (const Sentence* sentence : knowledge.sentences_on(shape, *topic)) {
      const Phrase& words = sentence->words;
      const auto is_named = [&](const Field& field) {
        return &field == topic ||
               (std::ranges::count(fields, &field) > 0) == words.mentions(field.words) ||
               (!field.is_quantity() && field.kind != Field::Kind::list);
      };
      if (!words.has(summing) || !sentence->is_unconditional() || sentence->is_refusal()) continue;
      if (fields.size() == 2 && words.has(adjustments)) continue;
      if (std::ranges::all_of(shape.fields, is_named))
        grounds.add(Support::stated, sentence->citation);
    }
  }
  if (const Statement* addition = running_total(identity, knowledge)) {
    grounds.add(Support::stated, addition->citation);
  }
  for (const Listing& listing : knowledge.code.listings()) {
    for (const Statement& statement : listing.statements) {
      if (!is_formula(statement, identity, shape)) continue;
      const bool only = is_only_formula(statement, identity, shape, knowledge);
      grounds.add(only ? Support::stated : Support::implied, statement.citation);
    }
  }
  return grounds;
}

Candidate candidate_of(const Identity& identity, const Shape& shape) {
  Candidate candidate{.id = fmt::format("{} {} adds up", shape.type, identity.left[0]->name),
                      .kind = model::RuleKind::state,
                      .scope = {shape.type}};
  std::vector<std::string> terms;
  std::vector<std::string> words;
  const auto add = [&](const Field* field, bool subtracted) {
    const bool first = terms.empty();
    terms.push_back((first ? "" : subtracted ? "- " : "+ ") + field->of(shape.type));
    words.push_back((first        ? "its "
                     : subtracted ? "less its "
                                  : "plus its ") +
                    spoken(field->name));
  };
  if (identity.list) {
    terms.push_back(identity.list->of(shape.type));
    words.push_back("the sum of its " + spoken(identity.list->list->name));
  }
  for (const Field* field : identity.right) {
    add(field, false);
  }
  if (identity.left.size() > 1) add(identity.left[1], true);
  for (const Field* field : identity.fields()) {
    candidate.when.push_back(field->present_in(shape.type));
  }
  // An app may empty the list and keep the total, as a cart does at checkout.
  if (identity.list) {
    candidate.when.push_back(fmt::format("size({}) > 0", identity.list->list->of(shape.type)));
  }
  candidate.check =
      fmt::format("{} == {}", identity.left[0]->of(shape.type), fmt::join(terms, " "));
  candidate.text = fmt::format("{}'s {} is {}.", with_article(shape.type),
                               spoken(identity.left[0]->name), fmt::join(words, " "));
  return candidate;
}

// For each list and each total, the guess that fits best, and of those the simplest.
std::vector<Identity> identities_of(const Shape& shape) {
  std::map<const Field*, Identity> best;
  for (const Field* total : shape.quantities()) {
    for (Identity& guess : guesses_for(total, shape)) {
      guess.fit = fit_of(guess, shape);
      if (guess.fit < usual_share) continue;
      Identity& rival = best[guess.list ? guess.list->list : total];
      const bool simpler = guess.fit == rival.fit && guess.fields().size() < rival.fields().size();
      if (guess.fit > rival.fit || simpler) rival = guess;
    }
  }
  std::vector<Identity> identities;
  std::set<std::set<const Field*>> related;
  for (const auto& [topic, identity] : best) {
    const auto fields = identity.fields();
    if (related.emplace(fields.begin(), fields.end()).second) identities.push_back(identity);
  }
  return identities;
}

}  // namespace

void propose_totals(const Knowledge& knowledge, Docket& docket) {
  for (const Shape& shape : knowledge.shapes) {
    for (const Identity& identity : identities_of(shape)) {
      Candidate candidate = candidate_of(identity, shape);
      candidate.grounds = grounds_of(identity, shape, knowledge);
      docket.consider(candidate);
    }
  }
}

}  // namespace rook::lawmaker::infer
