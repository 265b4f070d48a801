#include "infer/patterns/access/probe.h"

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

}  // namespace

void propose_privileges(const Knowledge& knowledge, Docket& docket) {
  const model::Role* ordinary = knowledge.ordinary_role();
  if (ordinary == nullptr) return;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto& roles = behaviour.action->roles;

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
