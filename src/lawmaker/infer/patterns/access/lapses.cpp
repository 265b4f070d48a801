#include "infer/patterns/access/lapses.h"

#include <algorithm>
#include <set>

#include "infer/patterns/access/owner_grounds.h"
#include "infer/text/vocabulary.h"

namespace rook::lawmaker::infer {
namespace {

// What people do to the things of others.
const Vocabulary dealings(
    "pay redeem accept decline claim take join leave buy purchase book reserve borrow rent bid "
    "deposit donate approve reject review vote like follow report flag scan check_in verify "
    "confirm "
    "assign charge");
const Vocabulary stewardship(
    "update edit replace rename set change delete remove destroy cancel close reopen archive "
    "publish unpublish launch pause resume");
const Vocabulary invitations("anyone anybody any_user everyone public link wiki shared");
const Vocabulary teamwork("issue page card wiki");
const Vocabulary made_to_be_seen(
    "post article story recipe review comment listing advert product profile event photo");
// Whoever knows one of these is meant to get in.
const Vocabulary passes("code token secret pin password key slug");

bool is_closed(const Subject& subject) {
  return subject.requirement->owner == model::Requirement::Owner::self;
}

bool lets_strangers_in(const Behaviour& behaviour, const Subject& subject) {
  return std::ranges::any_of(
      behaviour.accepted, [&](const Attempt& attempt) { return attempt.is_foreign(subject.name); });
}

bool is_open_on_purpose(const Endpoint& endpoint, const model::Request& request) {
  const auto invites = [](const Sentence& sentence) { return sentence.words.has(invitations); };
  const auto is_pass = [](const expr::Reference& used) {
    return Phrase(used.path.back()).has(passes);
  };
  return std::ranges::any_of(endpoint.sentences, invites) ||
         std::ranges::any_of(request.references(), is_pass);
}

// "Anyone can edit a page", wherever it stands.
bool is_open_to_all(const Shape& shape, const Vocabulary& deeds, const Knowledge& knowledge) {
  static const Vocabulary all("anyone anybody any_user everyone public");
  return std::ranges::any_of(knowledge.sentences, [&](const Sentence& sentence) {
    const Phrase& words = sentence.words;
    return words.has(all) && words.has(deeds) && words.mentions(shape.words) &&
           !words.has(vocabulary::negations);
  });
}

bool is_worked_on_together(const Shape& shape, const Knowledge& knowledge) {
  const auto names_a_group = [](const Field& field) { return field.words.has(vocabulary::groups); };
  return shape.words.ends_with(teamwork) || std::ranges::any_of(shape.fields, names_a_group) ||
         is_open_to_all(shape, stewardship, knowledge);
}

struct Siblings {
  Grounds grounds;
  std::size_t closed = 0;
  std::size_t open_stewards = 0;
  bool all_closed = true;
};

Siblings siblings_of(const Shape& shape, const Knowledge& knowledge) {
  Siblings siblings;
  std::set<std::string> places;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (behaviour.only_reads()) continue;
    for (const Subject& subject : behaviour.required(&shape)) {
      const bool is_open = lets_strangers_in(behaviour, subject);
      siblings.all_closed = siblings.all_closed && !is_open;
      // The variants of one request count as one.
      if (!behaviour.addresses(subject) || !places.insert(behaviour.place).second) continue;
      if (is_open && behaviour.words.has(stewardship)) ++siblings.open_stewards;
      if (!is_closed(subject)) continue;
      Grounds grounds = owner_grounds(behaviour, shape, false, knowledge);
      if (!grounds) grounds = query_grounds(behaviour, shape, knowledge);
      if (!grounds) grounds = refusing_line(behaviour);
      if (!grounds) continue;
      siblings.grounds.add(Support::stated, grounds.citations.front());
      ++siblings.closed;
    }
  }
  return siblings;
}

// A payment lowers what is owed on the thing that it is sent to.
bool pays_off(const Behaviour& behaviour, const Subject& subject) {
  return behaviour.addresses(subject) && behaviour.words.has(Vocabulary("payment repayment")) &&
         subject.shape->words.ends_with(Vocabulary("invoice bill loan debt fine order tab"));
}

// Adding to another's thing is common. Steering it, or taking from it, is not.
bool steers(const Behaviour& behaviour, const Subject& subject) {
  if (!behaviour.addresses(subject)) {
    const bool is_between_two = behaviour.required(subject.shape).size() > 1;
    const bool is_payment = is_between_two && behaviour.words.has(Vocabulary("pay payment"));
    return takes_money_from(behaviour, subject) && (is_payment || !behaviour.words.has(dealings));
  }
  return behaviour.action->request.method != "POST" || behaviour.changes(subject.shape->status()) ||
         takes_money_from(behaviour, subject);
}

}  // namespace

bool takes_money_from(const Behaviour& behaviour, const Subject& subject) {
  return std::ranges::any_of(behaviour.effects, [&](const Effect& effect) {
    return effect.subject.name == subject.name && effect.sign < 0 &&
           effect.field->words.has(vocabulary::money);
  });
}

Grounds lapse_in_acting(const Behaviour& behaviour, const Subject& subject,
                        const Enclosure& enclosure, const Knowledge& knowledge) {
  const Shape& shape = *enclosure.shape;
  const auto is_by_owner = [&](const Attempt& attempt) {
    return !attempt.is_foreign(subject.name);
  };
  if (behaviour.only_reads() || !steers(behaviour, subject) ||
      !lets_strangers_in(behaviour, subject) ||
      std::ranges::none_of(behaviour.accepted, is_by_owner)) {
    return {};
  }
  const bool is_dealing = behaviour.words.from(0, 1).has(dealings) || pays_off(behaviour, subject);
  if (is_dealing || is_open_on_purpose(behaviour, behaviour.action->request) ||
      checks_caller(behaviour.handler, knowledge) ||
      (enclosure.two_parties && uses_caller(behaviour.handler, knowledge))) {
    return {};
  }
  Siblings siblings = siblings_of(shape, knowledge);
  if (enclosure.reading && takes_money_from(behaviour, subject)) {
    siblings.grounds.add(Support::stated, enclosure.reading.citations.front());
    return siblings.grounds;
  }
  const bool is_hidden = enclosure.reading && siblings.closed > 0;
  const bool stands_out = !enclosure.two_parties && behaviour.words.has(stewardship) &&
                          siblings.closed >= 2 && siblings.open_stewards == 1 &&
                          !is_worked_on_together(shape, knowledge);
  return is_hidden || stands_out ? siblings.grounds : Grounds();
}

Grounds lapse_in_reading(const Endpoint& reader, const model::Request& request, const Shape& shape,
                         const Knowledge& knowledge) {
  const bool needs_login = reader.operation != nullptr && !reader.operation->allows_anonymous;
  if (!needs_login || reader.handler.own.empty() || is_open_on_purpose(reader, request) ||
      checks_caller(reader.handler, knowledge)) {
    return {};
  }
  if (shape.words.ends_with(made_to_be_seen) ||
      is_open_to_all(shape, Vocabulary("visible see read view public"), knowledge)) {
    return {};
  }
  const Siblings siblings = siblings_of(shape, knowledge);
  if (siblings.closed == 0 || !siblings.all_closed) return {};
  const std::string& target = request.target.source();
  const Phrase collection(target.substr(0, target.find('{')));
  for (const Behaviour& list : knowledge.behaviours) {
    if (!list.only_reads() || !list.required().empty()) continue;
    if (Phrase(list.action->request.target.source()).words() != collection.words()) continue;
    const Grounds listing = query_grounds(list, shape, knowledge);
    if (!listing) continue;
    Grounds grounds;
    grounds.add(Support::stated, listing.citations.front());
    grounds.add(siblings.grounds);
    return grounds;
  }
  return {};
}

}  // namespace rook::lawmaker::infer
