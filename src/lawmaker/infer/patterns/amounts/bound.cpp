#include "infer/patterns/amounts/bound.h"

#include <array>

namespace rook::lawmaker::infer {
namespace {

struct Family {
  Kinship kinship;
  Vocabulary parts;
  Vocabulary wholes;
};

const std::array families{
    Family{Kinship::reversal, Vocabulary("refund reversed chargeback returned credited"),
           Vocabulary("paid captured charged redeemed amount total price quantity shipped")},
    Family{Kinship::payment, Vocabulary("paid pay captured repaid settled collected"),
           Vocabulary("total amount authorized authorised price principal")},
    Family{Kinship::payment, Vocabulary("shipped received delivered fulfilled picked filled"),
           Vocabulary("ordered quantity")},
    Family{Kinship::capacity,
           Vocabulary("sold booked reserved enrolled registered taken occupied allocated attendees "
                      "issued held"),
           Vocabulary("capacity on_hand total max limit supply quota")},
    Family{Kinship::capacity, Vocabulary("used redeemed spent consumed"),
           Vocabulary("quota max limit budget allowance purchased bought allotted granted included "
                      "entitled")},
    Family{Kinship::capacity, Vocabulary("available left remaining free"),
           Vocabulary("capacity total copies on_hand")},
    Family{Kinship::capacity, Vocabulary("discount"), Vocabulary("subtotal")},
};

const Vocabulary ceilings("up_to at_most limited_to capped_at a_maximum_of");
const Vocabulary excesses(
    "exceed more_than greater_than higher_than larger_than longer_than above beyond");
const Vocabulary per_request("per single each transaction max limit");
const Vocabulary soft_limits("quota max limit budget allowance included goal target");
const Vocabulary below_zero("negative below_zero below_0 under_zero less_than_zero overdrawn");
const Vocabulary debts("negative below_zero overdraft overdrawn backorder back_order debt");
const Vocabulary credit("overdraft backorder back_order credit_limit allow_negative");
const Vocabulary overruns("exceed overbook oversell overpay overpayment overage");
const Vocabulary shortages(
    "insufficient not_enough too_low too_little too_few out_of_stock sold_out no_overdraft");
const Vocabulary cash("funds money balance credit");
const Vocabulary purses("balance available funds credits");
const Vocabulary wares("stock inventory seats units tickets room");
const Vocabulary shelves("stock inventory available left remaining on_hand");

bool reads_field(const Term& term, const Field& field, const Shape& shape,
                 const Knowledge& knowledge) {
  const Access* access = term.reads(field.key);
  return access != nullptr && !knowledge.names_another_type(access->receiver, shape);
}

bool adds_amount_to(const Behaviour& behaviour, const Field* field) {
  // What a step does to a parent that it does not name shows only as a movement.
  const auto has_it = [&](const Subject& subject) {
    return subject.shape->find(field->key) == field;
  };
  const Movement movement = behaviour.movement(field);
  if (std::ranges::none_of(behaviour.subjects, has_it))
    return movement.rises && !movement.falls && !movement.by_ones;
  return behaviour.moves_by_amount(field, 1);
}

// Each amount is kept within the whole, and by their names so should the sum of them be.
bool accumulates(const Behaviour& behaviour, const Bound& bound) {
  return adds_amount_to(behaviour, bound.part) && !behaviour.changes(bound.whole) &&
         !bound.whole->words.has(per_request) &&
         kinship_of(bound.part->words, bound.whole->words) != Kinship::none;
}

bool guard_keeps(const Excess& excess, const Behaviour& behaviour, const Bound& bound,
                 const Knowledge& knowledge) {
  if (!is_capped_by(excess, *bound.shape, *bound.whole, knowledge)) return false;
  const Movement whole = behaviour.movement(bound.whole);
  const Access& cap = *excess.under.front().reads(bound.whole->key);
  const bool bare = cap.receiver.empty();
  const bool is_param =
      reads_request(cap) || (bare && std::ranges::count(behaviour.action->params, bound.whole->name,
                                                        &model::Param::name) > 0);
  // `if balance <= 0: refuse` does not stop a large amount from taking it below zero.
  if (bound.part == nullptr) {
    const bool weighs_amount = !std::ranges::all_of(excess.over, &Term::constant);
    return !is_param && whole.falls && (weighs_amount || whole.by_ones);
  }
  const bool counts_part = std::ranges::any_of(excess.over, [&](const Term& term) {
    return reads_field(term, *bound.part, *bound.shape, knowledge) &&
           !reads_request(*term.reads(bound.part->key));
  });
  if (!counts_part) return !is_param && !excess.over.empty() && accumulates(behaviour, bound);
  const Movement part = behaviour.movement(bound.part);
  if (is_param) return behaviour.changes(bound.whole);
  // `if used >= quota: refuse` may let the last request run over by design, but not so a capacity.
  const bool is_soft = bound.whole->words.has(soft_limits) ||
                       kinship_of(bound.part->words, bound.whole->words) == Kinship::none;
  const bool weighs_amount = excess.over.size() > 1 || (part.rises && (part.by_ones || !is_soft));
  return (part.rises || whole.falls) && weighs_amount;
}

// Whether the code lets the field be passed by some allowance, or in some cases. Words such as
// "insufficient funds" then mean less than they seem to.
bool is_qualified(const Behaviour& behaviour, const Field& whole) {
  const auto reads_it = [&](const Term& term) { return term.reads(whole.key) != nullptr; };
  for (const auto& [guard, excess] : behaviour.excesses) {
    const bool has_allowance = !std::ranges::all_of(excess.under, reads_it);
    if (has_allowance && std::ranges::any_of(excess.under, reads_it)) return true;
  }
  return std::ranges::any_of(behaviour.handler.guards, [&](const Guard& guard) {
    return guard.is_ordering() && !guard.provisos.empty() && guard.statement->names(whole.key);
  });
}

// The line that works out a refund from what was paid, if there is nothing else to give back.
const Statement* derivation_of(const Behaviour& behaviour, const Bound& bound) {
  if (bound.part == nullptr || behaviour.changes(bound.whole)) return nullptr;
  if (kinship_of(bound.part->words, bound.whole->words) != Kinship::reversal) return nullptr;
  for (const Field* other : bound.shape->quantities()) {
    if (other != bound.part && other != bound.whole) return nullptr;
  }
  if (behaviour.handler.writers_of(bound.part->key).empty()) return nullptr;
  for (const Statement* statement : behaviour.handler.own) {
    const bool assigns = !statement->is_control() && has_any(statement->tokens, {"=", "+="});
    if (assigns && statement->names(bound.whole->key) && !has_any(statement->tokens, {"+"}) &&
        phrase_of(statement->tokens).mentions(bound.part->words)) {
      return statement;
    }
  }
  return nullptr;
}

bool tells_of_shortage(const Sentence& sentence, const Field& field) {
  const Phrase& words = sentence.words;
  if (!words.has(shortages)) return false;
  return words.mentions(field.words) || (words.has(cash) && field.words.has(purses)) ||
         (words.has(wares) && field.words.has(shelves));
}

bool sentence_keeps(const Sentence& sentence, const Behaviour& behaviour, const Bound& bound) {
  const auto limiting = read_limit(sentence);
  const bool limited = limiting && bound.shape->quantity_in(limiting->limit) == bound.whole;
  if (bound.part != nullptr) return limited && accumulates(behaviour, bound);
  return behaviour.movement(bound.whole).falls &&
         (limited || tells_of_shortage(sentence, *bound.whole));
}

// What is available may take in a line of credit.
bool weighs_what_is_available(const Guard& guard, const Bound& bound) {
  return std::ranges::any_of(bound.shape->quantities(), [&](const Field* other) {
    return other != bound.whole && other->words.has(Vocabulary("available spendable")) &&
           guard.statement->names(other->key);
  });
}

// A guard whose message says "not enough points" promises as much, whatever it compares.
const Statement* complaint_of_shortage(const Behaviour& behaviour, const Bound& bound) {
  if (bound.part != nullptr || !behaviour.movement(bound.whole).falls) return nullptr;
  for (const Guard& guard : behaviour.handler.guards) {
    if (!guard.provisos.empty() || weighs_what_is_available(guard, bound)) continue;
    for (const Statement& statement :
         std::span(guard.statement, guard.statement->body.size() + 1)) {
      const auto complains = [&](const Token& token) {
        return token.kind == Token::Kind::text &&
               tells_of_shortage({Phrase(token.text)}, *bound.whole);
      };
      if (std::ranges::any_of(statement.tokens, complains)) return &statement;
    }
  }
  return nullptr;
}

// As `if wallet.balance < 0: remind(wallet)` does, which refuses nothing.
bool expects_it_negative(const Field& field, const Code& code) {
  for (const Listing& listing : code.listings()) {
    for (const Statement& statement : listing.statements) {
      const Tokens condition = condition_of(statement);
      const auto less = find_outside(condition, {"<"});
      if (less && *less > 0 && key_of(condition[*less - 1].text) == field.key &&
          is_zero(condition.subspan(*less + 1)) && guards_in(statement, 0).empty()) {
        return true;
      }
    }
  }
  return false;
}

bool says_never_negative(const Sentence& sentence, const Field& field, bool attached) {
  const auto below = sentence.words.find(below_zero);
  if (!below || !sentence.is_unconditional() || sentence.is_refusal()) return false;
  const Phrase lead = sentence.words.before(below->begin, 8);
  const bool denied = lead.has(vocabulary::negations) || lead.ends_with(Vocabulary("non"));
  return denied && (attached || lead.mentions(field.words));
}

void add_stated(Grounds& grounds, const Bound& bound, const Knowledge& knowledge) {
  const Field& topic = bound.part != nullptr ? *bound.part : *bound.whole;
  for (const Sentence* sentence : knowledge.sentences_on(*bound.shape, topic)) {
    const bool attached =
        std::ranges::any_of(topic.sentences, [&](const Sentence& own) { return &own == sentence; });
    bool says_so = bound.part == nullptr && says_never_negative(*sentence, topic, attached);
    if (const auto limiting = read_limit(*sentence); limiting && bound.part != nullptr) {
      const bool related = kinship_of(topic.words, bound.whole->words) != Kinship::none;
      const bool named = !sentence->is_refusal() && !topic.words.is_generic() &&
                         (limiting->limited.find_exact(topic.words) ||
                          (related && limiting->limited.mentions(topic.words)));
      says_so = (attached || named) && bound.shape->quantity_in(limiting->limit) == bound.whole;
    }
    if (says_so) grounds.add(Support::stated, sentence->citation);
  }
}

}  // namespace

Kinship kinship_of(const Phrase& part, const Phrase& whole) {
  for (const Family& family : families) {
    const bool crossed = whole.has(family.parts) && !whole.has(per_request);
    if (part.has(family.parts) && whole.has(family.wholes) && !crossed) return family.kinship;
  }
  return Kinship::none;
}

std::optional<Limiting> read_limit(const Sentence& sentence) {
  constexpr std::size_t longest_limit = 5;
  if (!sentence.is_unconditional()) return std::nullopt;
  auto mark = sentence.words.find(ceilings);
  if (!mark) {
    mark = sentence.words.find(excesses);
    const bool denied = mark && sentence.words.before(mark->begin).has(vocabulary::negations);
    if (!mark || denied == sentence.is_refusal()) return std::nullopt;
  }
  const Phrase rest = sentence.words.from(mark->end);
  // "Up to the balance plus the overdraft" is not "up to the balance".
  if (rest.has(Vocabulary("plus percent times_the"))) return std::nullopt;
  return Limiting{sentence.words.before(mark->begin), rest.from(0, longest_limit)};
}

bool is_capped_by(const Excess& excess, const Shape& shape, const Field& whole,
                  const Knowledge& knowledge) {
  return !excess.under.empty() && std::ranges::all_of(excess.under, [&](const Term& term) {
    return reads_field(term, whole, shape, knowledge);
  });
}

Grounds general_grounds(const Bound& bound, const Knowledge& knowledge) {
  Grounds grounds;
  const openapi::Schema* schema = bound.whole->schema;
  const bool changes = std::ranges::any_of(knowledge.behaviours, [&](const Behaviour& behaviour) {
    return behaviour.changes(bound.whole);
  });
  if (bound.part == nullptr && changes && schema != nullptr && schema->minimum == Number(0)) {
    grounds.add(Support::stated, fmt::format("description, {}: {} 0", bound.whole->place,
                                             schema->excludes_minimum ? "above" : "at least"));
  }
  add_stated(grounds, bound, knowledge);
  for (const Guard& constraint : knowledge.code.constraints()) {
    for (const Excess& excess : excesses_of(constraint, knowledge.code)) {
      const bool of_part = bound.part == nullptr
                               ? excess.over.empty()
                               : excess.over.size() == 1 && excess.over[0].reads(bound.part->key);
      // The line does not say which table it belongs to.
      if (of_part && is_capped_by(excess, *bound.shape, *bound.whole, knowledge)) {
        grounds.add(Support::implied, constraint.statement->citation);
      }
    }
  }
  return grounds;
}

Grounds grounds_in(const Behaviour& behaviour, const Bound& bound, const Knowledge& knowledge) {
  Grounds grounds;
  if (!behaviour.changes(bound.part) && !behaviour.changes(bound.whole)) return grounds;
  for (const auto& [guard, excess] : behaviour.excesses) {
    if (!guard_keeps(excess, behaviour, bound, knowledge)) continue;
    grounds.add(Support::stated, guard->statement->citation);
  }
  if (is_qualified(behaviour, *bound.whole)) return grounds;
  for (const Statement* line :
       {derivation_of(behaviour, bound), complaint_of_shortage(behaviour, bound)}) {
    if (line != nullptr) grounds.add(Support::stated, line->citation);
  }
  for (const Sentence& sentence : behaviour.sentences) {
    if (sentence_keeps(sentence, behaviour, bound)) grounds.add(Support::stated, sentence.citation);
  }
  return grounds;
}

Grounds unguarded_grounds(const Behaviour& behaviour, const Bound& bound,
                          const Knowledge& knowledge) {
  static const Vocabulary spendings(
      "withdraw spend redeem purchase buy checkout order claim book reserve cash_out");
  static const Vocabulary savings("balance funds points credits coins miles");
  static const Vocabulary ceilings_by_name("capacity paid captured charged");
  const Field& moved = bound.part != nullptr ? *bound.part : *bound.whole;
  const Movement movement = behaviour.movement(&moved);
  const Phrase& words = bound.whole->words;
  bool is_at_stake = false;
  if (bound.part != nullptr) {
    is_at_stake = movement.rises && !behaviour.changes(bound.whole) &&
                  words.has(ceilings_by_name) && kinship_of(moved.words, words) != Kinship::none &&
                  kinship_of(moved.words, words) != Kinship::payment;
  } else {
    const bool is_on_shelf = words.has(shelves) && words.has(wares);
    is_at_stake =
        movement.falls && (is_on_shelf || (words.has(savings) && behaviour.words.has(spendings)));
  }
  Grounds grounds;
  if (!is_at_stake || behaviour.action->request.method != "POST" ||
      behaviour.words.has(vocabulary::corrections) || is_qualified(behaviour, *bound.whole)) {
    return grounds;
  }
  // A guard that weighs the field, and was not understood, may allow what it allows on purpose.
  const auto weighs_it = [&](const Guard& guard) {
    return guard.is_ordering() &&
           (guard.statement->names(bound.whole->key) || weighs_what_is_available(guard, bound));
  };
  if (std::ranges::any_of(behaviour.handler.guards, weighs_it)) return grounds;
  if (bound.part == nullptr && expects_it_negative(moved, knowledge.code)) return grounds;
  for (const Statement* writer : behaviour.handler.writers_of(moved.key)) {
    grounds.add(Support::stated, writer->citation);
  }
  return grounds;
}

bool is_waived(const Bound& bound, const Knowledge& knowledge) {
  const Vocabulary& waivers = bound.part == nullptr ? debts : overruns;
  const Field& topic = bound.part == nullptr ? *bound.whole : *bound.part;
  for (const Sentence* sentence : knowledge.sentences_on(*bound.shape, topic)) {
    if (sentence->permits(waivers)) return true;
  }
  if (bound.part != nullptr) return false;
  const auto tells_of_debt = [](const Sentence& sentence) {
    return sentence.words.has(debts) && !sentence.words.has(vocabulary::negations);
  };
  if (std::ranges::any_of(topic.sentences, tells_of_debt)) return true;
  if (!topic.words.has(purses) && !topic.words.has(shelves)) return false;
  const auto grants_credit = [](const Behaviour& behaviour) {
    return std::ranges::any_of(behaviour.handler.reach, [](const Statement* statement) {
      return std::ranges::any_of(statement->tokens, [](const Token& token) {
        return token.is_name() && Phrase(token.text).has(credit) &&
               !Phrase(token.text).has(Vocabulary("error exception"));
      });
    });
  };
  return std::ranges::any_of(bound.shape->fields,
                             [](const Field& field) { return field.words.has(credit); }) ||
         std::ranges::any_of(knowledge.behaviours, grants_credit) ||
         std::ranges::any_of(knowledge.sentences,
                             [](const Sentence& sentence) { return sentence.permits(credit); });
}

}  // namespace rook::lawmaker::infer
