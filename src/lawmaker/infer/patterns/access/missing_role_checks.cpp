#include <fmt/format.h>

#include "infer/patterns/patterns.h"
#include "infer/patterns/phrasing.h"

// Where the app lets anyone in, the trial has seen no need for a privileged role, and so an
// ordinary one sends the action. These find what says that it should have been refused.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary ranks("admin administrator staff manager superuser moderator");
const Vocabulary only_word("only");
// "Only the group's admin" may be any user who made a group.
const Vocabulary belongings("of its their your s or and owner own also");
const Vocabulary approvals("approve authorize");
const Vocabulary rejections("reject decline deny");
const Vocabulary ownership_words("owner own your yours another author member participant");
const Vocabulary rights(
    "permission privilege role right access allowed permitted authorized authorised forbidden "
    "scope");
const Vocabulary permission_checks("permission privilege can");
const Vocabulary ways_in("login log_in sign_in register sign_up request_access apply");

struct Intrusion {
  const Behaviour& behaviour;
  const model::Role& role;
  const Knowledge& knowledge;

  // The actions that this role cannot send, though another can.
  std::vector<const Behaviour*> reserved() const {
    std::vector<const Behaviour*> found;
    for (const Behaviour& other : knowledge.behaviours) {
      const auto& roles = other.action->roles;
      if (!roles.empty() && std::ranges::count(roles, role.name) == 0 && !other.accepted.empty())
        found.push_back(&other);
    }
    return found;
  }

  // The app then does ask who is calling, and has a use for the request from an ordinary user.
  bool is_for_owners() const {
    return std::ranges::any_of(behaviour.action->requirements, [](const auto& required) {
      return required.owner == model::Requirement::Owner::self;
    });
  }
};

Grounds stated_by(const std::string& citation) {
  Grounds grounds;
  grounds.add(Support::stated, citation);
  return grounds;
}

// The line at which the other action's handler begins, where its check usually stands.
Grounds head_of(const Behaviour& other) {
  return other.handler.own.empty() ? Grounds() : stated_by(other.handler.own.front()->citation);
}

bool keeps_it_for_a_rank(const Sentence& sentence) {
  const auto rank = sentence.words.find(ranks);
  if (!rank || sentence.is_refusal() || !sentence.is_unconditional() ||
      sentence.words.has(belongings))
    return false;
  return sentence.words.from(rank->begin - std::min<std::size_t>(rank->begin, 1), 3).has(only_word);
}

// "Managers only" on the operation, or "Only managers can approve a claim" anywhere.
Grounds by_words(const Intrusion& intrusion) {
  const Behaviour& behaviour = intrusion.behaviour;
  const auto speaks_of_it = [&](const Sentence& sentence) {
    const auto permission = sentence.words.find(Vocabulary("can may"));
    if (!permission || !sentence.words.before(permission->begin).has(ranks)) return false;
    return behaviour.words.size() > 1 &&
           sentence.words.from(permission->end).mentions(behaviour.words);
  };
  Grounds grounds;
  for (const Sentence& sentence : behaviour.sentences) {
    if (keeps_it_for_a_rank(sentence)) grounds.add(Support::stated, sentence.citation);
  }
  for (const Sentence& sentence : intrusion.knowledge.sentences) {
    if (keeps_it_for_a_rank(sentence) && speaks_of_it(sentence))
      grounds.add(Support::stated, sentence.citation);
  }
  return grounds;
}

bool lists_refusal(const Behaviour& behaviour, const Sentence& refusal) {
  return std::ranges::any_of(behaviour.sentences, [&](const Sentence& sentence) {
    return sentence.status == refusal.status && sentence.words.words() == refusal.words.words();
  });
}

bool is_refusal_by_rank(const Sentence& sentence) {
  const Phrase& words = sentence.words;
  // A bare "Forbidden" does not say to whom.
  if (sentence.status != "403" || words.size() < 2 || words.has(ownership_words)) return false;
  return words.has(ranks) || words.has(rights) || words.has(only_word);
}

// Its description lists the 403 that otherwise only reserved operations do.
Grounds by_listed_refusal(const Intrusion& intrusion) {
  const auto asks_for_permission = [](const Guard& guard) {
    return phrase_of(guard.left).has(permission_checks);
  };
  if (std::ranges::any_of(intrusion.behaviour.handler.guards, asks_for_permission)) return {};
  const auto reserved = intrusion.reserved();
  for (const Sentence& sentence : intrusion.behaviour.sentences) {
    if (!is_refusal_by_rank(sentence)) continue;
    std::size_t on_reserved = 0;
    std::size_t on_open = 0;
    for (const Behaviour& other : intrusion.knowledge.behaviours) {
      if (other.place == intrusion.behaviour.place || !lists_refusal(other, sentence)) continue;
      ++(std::ranges::count(reserved, &other) > 0 ? on_reserved : on_open);
    }
    if (on_reserved > 0 && on_open == 0) return stated_by(sentence.citation);
  }
  return {};
}

// It stands under /admin, with others that are reserved.
Grounds by_path(const Intrusion& intrusion) {
  const auto section_of = [](const Behaviour& behaviour) {
    const std::string& target = behaviour.action->request.target.source();
    const Phrase words(target.substr(0, target.find('{')));
    const auto rank = words.find(Vocabulary("admin"));
    return rank ? words.before(rank->end).words() : std::vector<std::string>();
  };
  const auto section = section_of(intrusion.behaviour);
  const auto is_open_neighbour = [&](const Behaviour& other) {
    return other.place != intrusion.behaviour.place && section_of(other) == section &&
           std::ranges::count(other.action->roles, intrusion.role.name) > 0 &&
           !other.accepted.empty() && !other.words.has(ways_in);
  };
  if (section.empty() || intrusion.behaviour.words.has(ways_in) ||
      std::ranges::any_of(intrusion.knowledge.behaviours, is_open_neighbour)) {
    return {};
  }
  for (const Behaviour* other : intrusion.reserved()) {
    if (section_of(*other) == section) return head_of(*other);
  }
  return {};
}

// Whoever may not turn a thing down may not approve it either.
Grounds by_opposite_decision(const Intrusion& intrusion) {
  const Behaviour& behaviour = intrusion.behaviour;
  if (!behaviour.words.has(approvals) || behaviour.required().size() != 1) return {};
  for (const Behaviour* other : intrusion.reserved()) {
    if (other->words.has(rejections) &&
        !other->required(behaviour.required().front().shape).empty())
      return head_of(*other);
  }
  return {};
}

// As opposed to taking it out of a cart, or reporting progress on it.
bool changes_its_terms(const Behaviour& behaviour) {
  if (behaviour.action->request.method == "DELETE") {
    const std::string name = behaviour.required().front().name;
    return std::ranges::any_of(behaviour.accepted, [&](const Attempt& attempt) {
      const Value* before = attempt.before(name);
      return before != nullptr && *before != *attempt.after(name);
    });
  }
  return std::ranges::any_of(behaviour.action->params, [](const model::Param& param) {
    const Phrase name(param.name);
    return param.is_numeric() && (name.has(vocabulary::money) || name.has(vocabulary::goods));
  });
}

// Whoever may not add to a catalogue may not edit or delete in it.
Grounds by_reserved_making(const Intrusion& intrusion) {
  const Behaviour& behaviour = intrusion.behaviour;
  const model::Request& request = behaviour.action->request;
  if (request.method == "POST" || !request.target.source().ends_with('}') ||
      behaviour.required().size() != 1)
    return {};
  const auto reserved = intrusion.reserved();
  Grounds grounds;
  for (const Behaviour& maker : intrusion.knowledge.behaviours) {
    if (!maker.creates(behaviour.required().front().shape)) continue;
    // What is made for someone, or under something, may be theirs to change.
    if (std::ranges::count(reserved, &maker) == 0 || !maker.action->requirements.empty()) return {};
    grounds.add(head_of(maker));
  }
  return changes_its_terms(behaviour) ? grounds : Grounds();
}

// Code that speaks of the rank may give it to an ordinary user, such as the first to sign up.
bool speaks_of_a_rank(const Behaviour& behaviour) {
  const auto names_one = [](const Token& token) {
    return token.text.find('/') == std::string::npos && Phrase(token.text).size() <= 3 &&
           Phrase(token.text).has(ranks);
  };
  return std::ranges::any_of(behaviour.handler.reach, [&](const Statement* statement) {
    return std::ranges::any_of(statement->tokens, names_one);
  });
}

void propose_refusal(const Intrusion& intrusion, Docket& docket) {
  const auto& [behaviour, role, knowledge] = intrusion;
  const bool has_other_roles = behaviour.action->roles.size() > 1;
  Candidate candidate{.id = fmt::format("no {} as {}", behaviour.name(), role.name),
                      .text = fmt::format("{} is refused {}, which is kept for a privileged role.",
                                          with_article(role.name), behaviour.name()),
                      .scope = {behaviour.name()},
                      .when = {has_other_roles ? is_one_of("actor._role", {role.name}) : ""},
                      .check = "!response.ok",
                      .may_always_break = true};
  for (const auto reason : {by_listed_refusal, by_path, by_opposite_decision, by_reserved_making}) {
    if (!intrusion.is_for_owners()) candidate.grounds.add(reason(intrusion));
  }
  if (!candidate.grounds && !speaks_of_a_rank(behaviour)) {
    // With no reserved action to compare it with, the words may be about the entity's own admin.
    candidate.grounds = by_words(intrusion);
    for (const Subject& subject : behaviour.required()) {
      if (intrusion.reserved().empty()) candidate.when.push_back(is_foreign(subject.name));
    }
  }
  if (candidate.grounds) docket.consider(candidate);
}

}  // namespace

void propose_missing_role_checks(const Knowledge& knowledge, Docket& docket) {
  const model::Role* role = knowledge.ordinary_role();
  if (role == nullptr) return;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (behaviour.only_reads() || behaviour.accepted.empty() || behaviour.handler.own.empty())
      continue;
    if (std::ranges::count(behaviour.action->roles, role->name) > 0)
      propose_refusal({behaviour, *role, knowledge}, docket);
  }
}

}  // namespace rook::lawmaker::infer
