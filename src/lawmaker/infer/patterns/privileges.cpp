#include "infer/patterns/probe.h"

// What is kept for one role is refused to the ordinary users.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary role_exclusives("only require must_be not_a not_an");
const Vocabulary role_demands("require ensure only must need has_role pre_authorize");
const Vocabulary alternatives("or and owner own also");

bool names_role(const Phrase& words, const Phrase& role) {
  return words.mentions(role) ||
         (role.has(vocabulary::privileged) && words.has(vocabulary::privileged));
}

Grounds grounds_of(const Behaviour& behaviour, const Phrase& role) {
  Grounds grounds;
  for (const Sentence& sentence : behaviour.sentences) {
    const Phrase& words = sentence.words;
    if (!names_role(words, role) || words.has(alternatives) || !sentence.is_unconditional())
      continue;
    // A summary may end in the role alone: "Refund an order (admin)".
    const bool tagged =
        sentence.citation.ends_with(")\"") && names_role(words.from(words.size() - 1), role);
    // Of a reading, "only admins" may be said about a part of the reply.
    const bool is_sure = !behaviour.only_reads() || sentence.is_refusal() || words.size() <= 3;
    if ((words.has(role_exclusives) && is_sure) || tagged)
      grounds.add(Support::stated, sentence.citation);
  }
  for (const Statement* statement : behaviour.handler.own) {
    const bool is_conditional = statement->parent != nullptr && statement->parent->is_control();
    for (const Token& token : statement->tokens) {
      const Phrase name(token.is_name() ? token.text : "");
      if (!name.starts_with(role_demands) || !names_role(name, role) || name.has(alternatives))
        continue;
      if (!is_conditional && !statement->is_control())
        grounds.add(Support::implied, statement->citation);
    }
  }
  return grounds;
}

// Where the app lets anyone in, the trial has seen no need for the role that the description asks
// for, and so the ordinary one sends the action.
void propose_unguarded(const Behaviour& behaviour, const model::Role& ordinary, Docket& docket) {
  static const Vocabulary ranks("admin administrator staff manager superuser moderator");
  // "Only the group's admin" may be any user who made a group.
  static const Vocabulary belongings("of its their your s");
  if (behaviour.only_reads() || behaviour.accepted.empty()) return;
  Candidate candidate{.id = fmt::format("no {} as {}", behaviour.name(), ordinary.name),
                      .scope = {behaviour.name()},
                      .check = "!response.ok",
                      .may_always_break = true};
  for (const Sentence& sentence : behaviour.sentences) {
    const auto rank = sentence.words.find(ranks);
    if (!rank || sentence.is_refusal() || !sentence.is_unconditional()) continue;
    const Phrase around =
        sentence.words.from(rank->begin - std::min<std::size_t>(rank->begin, 1), 3);
    if (!around.has(Vocabulary("only")) || around.has(alternatives) ||
        sentence.words.has(belongings))
      continue;
    candidate.grounds.add(Support::stated, sentence.citation);
    candidate.text =
        fmt::format("{} is refused {}, which is kept for {}.", with_article(ordinary.name),
                    behaviour.name(), sentence.words.words()[rank->begin]);
  }
  // Code that speaks of the rank may give it to an ordinary user, such as the first to sign up.
  const auto speaks_of_it = [](const Statement* statement) {
    return std::ranges::any_of(statement->tokens, [](const Token& token) {
      return Phrase(token.text).size() <= 3 && Phrase(token.text).has(ranks);
    });
  };
  if (!candidate.grounds || behaviour.handler.own.empty() ||
      std::ranges::any_of(behaviour.handler.reach, speaks_of_it)) {
    return;
  }
  for (const Subject& subject : behaviour.required()) {
    candidate.when.push_back(is_foreign(subject.name));
  }
  docket.consider(candidate);
}

// The role that anyone can sign up for: the first whose actors are fresh in every sequence.
const model::Role* ordinary_role(const model::Model& model) {
  for (const model::Role& role : model.roles) {
    if (!role.shared && !Phrase(role.name).has(vocabulary::privileged)) return &role;
  }
  return nullptr;
}

}  // namespace

void propose_privileges(const Knowledge& knowledge, Docket& docket) {
  const model::Role* ordinary = ordinary_role(knowledge.model);
  if (ordinary == nullptr) return;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto& roles = behaviour.action->roles;
    if (roles == std::vector{ordinary->name}) propose_unguarded(behaviour, *ordinary, docket);
    if (roles.size() != 1 || roles[0] == ordinary->name || behaviour.accepted.empty()) continue;
    const auto references = behaviour.action->request.references();
    const auto uses_actor = [](const expr::Reference& one) { return one.path[0] == "actor"; };
    const Grounds grounds = grounds_of(behaviour, Phrase(roles[0]));
    const std::string name = fmt::format("{}_as_{}", behaviour.name(), ordinary->name);
    if (!grounds || std::ranges::any_of(references, uses_actor)) continue;
    if (knowledge.model.find_action(name) != nullptr) continue;
    model::DraftAction probe = probe_of(*behaviour.action, name);
    probe.roles = {ordinary->name};
    for (model::DraftRequirement& required : probe.requirements) {
      required.owner = model::Requirement::Owner::any;
    }
    docket.consider(
        refusal_of(probe,
                   fmt::format("{} is refused {}, which is for {}.", with_article(ordinary->name),
                               behaviour.name(), with_article(roles[0])),
                   grounds));
  }
}

}  // namespace rook::lawmaker::infer
