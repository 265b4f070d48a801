#include "infer/patterns/access/owner_grounds.h"

namespace rook::lawmaker::infer {
namespace {

constexpr std::string_view owner_words =
    "owner user customer author creator created_by booked_by holder member merchant tenant buyer "
    "borrower client employee patient student org organization site uid";
constexpr std::string_view caller_words =
    "user me actor session current caller principal auth uid member customer merchant tenant "
    "viewer who site";
const Vocabulary owners(owner_words);
const Vocabulary exclusives(
    "not_your not_yours another someone_else not_the_owner not_the_author not_owner only_the_owner "
    "only_its_owner owner_only only_the_author only_its_author");
const Vocabulary possessives("your your_own their_own own");
const Vocabulary others("editor collaborator shared anyone any_user public participant seller");

// What this app may call the two sides, which takes in the names of its roles.
struct Parties {
  Vocabulary owners;
  Vocabulary callers;
};

Parties parties_of(const model::Model& model) {
  std::string roles;
  for (const model::Role& role : model.roles) {
    if (!role.shared) roles += " " + role.name;
  }
  return {Vocabulary(std::string(owner_words) + roles),
          Vocabulary(std::string(caller_words) + roles)};
}

bool is_privilege(Tokens tokens) {
  const Phrase words = phrase_of(tokens);
  return words.has(vocabulary::privileged) || words.has(Vocabulary("role"));
}

// `order.owner`, or `("admin", order.owner)`: one party, besides those who may do anything.
std::optional<Access> sole_party(Tokens side, bool is_list, const Parties& names) {
  if (is_list && !side.empty() && side[0].is("[")) side = bracketed(side, 0);
  auto parties = split_outside(side, {","});
  if (is_list && parties.size() < 2) return std::nullopt;
  std::erase_if(parties, is_privilege);
  if (parties.size() != 1) return std::nullopt;
  const Phrase words = phrase_of(parties[0]);
  if (!words.has(names.owners) && !words.ends_with(Vocabulary("id by"))) return std::nullopt;
  const auto accesses = accesses_in(parties[0]);
  if (accesses.empty() || accesses[0].receiver.empty() || accesses[0].key == "id" ||
      reads_request(accesses[0])) {
    return std::nullopt;
  }
  return accesses[0];
}

std::optional<Access> owner_in(const Guard& guard, const Parties& parties) {
  const bool is_list = guard.test == Guard::Test::outside;
  if (guard.test != Guard::Test::unequal && !is_list) return std::nullopt;
  if (!std::ranges::all_of(guard.provisos, is_privilege)) return std::nullopt;
  const auto is_caller = [&](Tokens side) {
    return !side.empty() && side[0].is_name() && phrase_of(side).has(parties.callers);
  };
  auto left =
      is_list || !is_caller(guard.right) ? std::nullopt : sole_party(guard.left, false, parties);
  if (left && !Phrase(left->receiver).has(Vocabulary("user currentuser me session"))) return left;
  return is_caller(guard.left) ? sole_party(guard.right, is_list, parties) : std::nullopt;
}

// "Your order", as opposed to "your order history".
std::optional<Phrase::Span> find_possessed(const Phrase& words, const Shape& shape,
                                           const Knowledge& knowledge) {
  const auto mark = words.find(possessives);
  if (!mark || !words.from(mark->end, shape.words.size()).mentions(shape.words))
    return std::nullopt;
  const Phrase next = words.from(mark->end + shape.words.size(), 1);
  const auto is_next = [&](const Shape& other) { return next.mentions(other.words); };
  return std::ranges::any_of(knowledge.shapes, is_next) ? std::nullopt : mark;
}

bool says_owner_only(const Sentence& sentence) {
  const Phrase& words = sentence.words;
  const auto exclusive = words.find(exclusives);
  if (!exclusive) return false;
  const Phrase named = words.from(exclusive->begin, 2);
  if (!sentence.is_refusal()) return named.starts_with(Vocabulary("only owner"));
  // "Another booking holds the room" is a clash, and says nothing of owners.
  return !named.starts_with(Vocabulary("another someone_else")) ||
         (sentence.status == "403" && (named.has(owners) || named.has(Vocabulary("else"))));
}

// A refusal that is pasted onto every operation was not chosen for this one.
bool is_boilerplate(const Sentence& sentence, const Knowledge& knowledge) {
  if (!sentence.is_refusal()) return false;
  return std::ranges::all_of(knowledge.description->operations, [&](const auto& operation) {
    const auto repeats_it = [&](const openapi::Response& response) {
      return Phrase(response.description).find_exact(sentence.words).has_value();
    };
    return operation.path.find('{') == std::string::npos ||
           std::ranges::any_of(operation.responses, repeats_it);
  });
}

Support support_of(const Sentence& sentence, const Endpoint& endpoint, const Shape& shape,
                   bool among_others, const Knowledge& knowledge) {
  const Phrase& words = sentence.words;
  if (words.has(others) || words.has(vocabulary::exceptions)) return Support::none;
  if (const auto possessed = find_possessed(words, shape, knowledge)) {
    // "You cannot bid on your own auction" says the opposite, and "book your room" says nothing.
    const bool denied = words.before(possessed->begin).has(vocabulary::negations);
    if (denied != sentence.is_refusal()) return Support::none;
    return sentence.is_refusal() || !endpoint.place.starts_with("POST") ? Support::stated
                                                                        : Support::implied;
  }
  if (!says_owner_only(sentence)) return Support::none;
  if (words.mentions(shape.words)) return Support::stated;
  const bool names_another = std::ranges::any_of(knowledge.shapes, [&](const Shape& other) {
    return knowledge.model.find_role(other.type) == nullptr && words.mentions(other.words);
  });
  const bool is_vague = among_others || names_another || is_boilerplate(sentence, knowledge);
  return is_vague ? Support::none : Support::stated;
}

}  // namespace

Grounds owner_grounds(const Endpoint& endpoint, const Shape& shape, bool among_others,
                      const Knowledge& knowledge) {
  Grounds grounds;
  const Parties parties = parties_of(knowledge.model);
  for (const Guard& guard : endpoint.handler.guards) {
    const auto owner = owner_in(guard, parties);
    if (!owner || knowledge.names_another_type(owner->receiver, shape)) continue;
    const bool of_this_type =
        owner->receiver == key_of(shape.type) || phrase_of(guard.via->tokens).mentions(shape.words);
    if (of_this_type || !among_others) grounds.add(guard);
  }
  for (const Sentence& sentence : endpoint.sentences) {
    const Support support = support_of(sentence, endpoint, shape, among_others, knowledge);
    if (support != Support::none) grounds.add(support, sentence.citation);
  }
  return grounds;
}

Grounds query_grounds(const Endpoint& endpoint, const Shape& shape, const Knowledge& knowledge) {
  static const Vocabulary queries("where filter find query select get_object for");
  const Parties parties = parties_of(knowledge.model);
  Grounds grounds;
  for (const Statement* statement : endpoint.handler.reach) {
    const Phrase words = phrase_of(statement->tokens);
    const auto query = words.find(queries);
    if (!query || !words.mentions(shape.words) || has_any(statement->tokens, {"||", "or", "def"}))
      continue;
    // Under a condition it is a filter that the client may ask for.
    if (statement->parent != nullptr && !condition_of(*statement->parent).empty()) continue;
    const Phrase condition = words.from(query->end);
    const auto owner = condition.find(parties.owners);
    if (!owner || !condition.from(owner->end).has(parties.callers)) continue;
    grounds.add(Support::implied, statement->citation);
  }
  return grounds;
}

Grounds refusing_line(const Endpoint& endpoint) {
  static const Vocabulary forbidding("403 forbidden permission_denied");
  static const Vocabulary hiding("404 not_found");
  const Statement* line = endpoint.handler.find(forbidding);
  if (line == nullptr) line = endpoint.handler.find(hiding);
  Grounds grounds;
  if (line != nullptr) grounds.add(Support::implied, line->citation);
  return grounds;
}

bool checks_caller(const Handler& handler, const Knowledge& knowledge) {
  const Parties parties = parties_of(knowledge.model);
  return std::ranges::any_of(handler.guards, [&](const Guard& guard) {
    // Whether anyone is signed in is no check of who it is.
    const bool compares = guard.test == Guard::Test::unequal || guard.test == Guard::Test::equal ||
                          guard.test == Guard::Test::outside;
    return compares && phrase_of(guard.statement->tokens).has(parties.owners);
  });
}

bool uses_caller(const Handler& handler, const Knowledge& knowledge) {
  const Parties parties = parties_of(knowledge.model);
  return handler.own.empty() || std::ranges::any_of(handler.own, [&](const Statement* statement) {
           return statement->indent > handler.own.front()->indent &&
                  phrase_of(statement->tokens).has(parties.callers);
         });
}

}  // namespace rook::lawmaker::infer
