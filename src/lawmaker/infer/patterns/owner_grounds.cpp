#include "infer/patterns/owner_grounds.h"

namespace rook::lawmaker::infer {
namespace {

const Vocabulary owners(
    "owner user customer author creator created_by booked_by holder member merchant tenant buyer "
    "borrower client employee patient student org organization site uid");
const Vocabulary callers(
    "user me actor session current caller principal auth uid member customer merchant tenant "
    "viewer "
    "who site");
const Vocabulary exclusives(
    "not_your not_yours another someone_else not_the_owner not_the_author not_owner only_the_owner "
    "only_its_owner owner_only only_the_author only_its_author your_own");
const Vocabulary possessives("your their_own own");
const Vocabulary others("editor collaborator shared anyone any_user public participant seller");

bool is_privilege(Tokens tokens) {
  const Phrase words = phrase_of(tokens);
  return words.has(vocabulary::privileged);
}

// `order.owner`, or `("admin", order.owner)`: one party, besides those who may do anything.
std::optional<Access> sole_party(Tokens side, bool is_list) {
  if (is_list && !side.empty() && side[0].is("[")) side = bracketed(side, 0);
  auto parties = split_outside(side, {","});
  if (is_list && parties.size() < 2) return std::nullopt;
  std::erase_if(parties, is_privilege);
  if (parties.size() != 1 || !phrase_of(parties[0]).has(owners)) return std::nullopt;
  const auto accesses = accesses_in(parties[0]);
  if (accesses.empty() || accesses[0].receiver.empty() || reads_request(accesses[0])) {
    return std::nullopt;
  }
  return accesses[0];
}

std::optional<Access> owner_in(const Guard& guard) {
  const bool is_list = guard.test == Guard::Test::outside;
  if (guard.test != Guard::Test::unequal && !is_list) return std::nullopt;
  if (!std::ranges::all_of(guard.provisos, is_privilege)) return std::nullopt;
  const auto is_caller = [](Tokens side) {
    return !side.empty() && side[0].is_name() && phrase_of(side).has(callers);
  };
  if (const auto party = sole_party(guard.right, is_list);
      party && is_caller(guard.left) && (is_list || !sole_party(guard.left, false))) {
    return party;
  }
  if (is_list || !is_caller(guard.right)) return std::nullopt;
  return sole_party(guard.left, false);
}

bool says_owner_only(const Sentence& sentence, const Shape& shape, bool among_others) {
  const Phrase& words = sentence.words;
  if (words.has(others) || words.has(vocabulary::exceptions)) return false;
  if (among_others && !words.mentions(shape.words)) return false;
  const auto possessive = words.find(possessives);
  if (possessive && words.from(possessive->end, 2).mentions(shape.words)) {
    // "You cannot bid on your own auction" says the opposite.
    return words.before(possessive->begin).has(vocabulary::negations) == sentence.is_refusal();
  }
  const auto exclusive = words.find(exclusives);
  if (!exclusive) return false;
  if (!sentence.is_refusal())
    return words.has(Vocabulary("only")) && !words.has(Vocabulary("another"));
  // "Another booking holds the room" is a clash, and says nothing of owners.
  const Phrase named = words.from(exclusive->begin, 2);
  if (named.starts_with(Vocabulary("your_own"))) return false;
  const bool is_a_third = named.starts_with(Vocabulary("another someone_else"));
  return !is_a_third ||
         (sentence.status == "403" && (named.has(owners) || named.has(Vocabulary("else"))));
}

}  // namespace

Grounds owner_grounds(const Endpoint& endpoint, const Shape& shape, bool among_others,
                      const Knowledge& knowledge) {
  Grounds grounds;
  for (const Guard& guard : endpoint.handler.guards) {
    const auto owner = owner_in(guard);
    if (!owner || knowledge.names_another_type(owner->receiver, shape)) continue;
    const bool of_this_type =
        owner->receiver == key_of(shape.type) || phrase_of(guard.via->tokens).mentions(shape.words);
    if (of_this_type || !among_others) grounds.add(guard);
  }
  for (const Sentence& sentence : endpoint.sentences) {
    if (says_owner_only(sentence, shape, among_others)) {
      grounds.add(Support::stated, sentence.citation);
    }
  }
  return grounds;
}

}  // namespace rook::lawmaker::infer
