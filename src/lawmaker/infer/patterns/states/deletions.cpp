#include "infer/patterns/patterns.h"

// What was deleted stays deleted, and nothing more can be done with it.
namespace rook::lawmaker::infer {
namespace {

const Vocabulary deleting("delete remove destroy close purge withdraw revoke");
const Vocabulary absence("404 410 not_found no_such does_not_exist");
// The thing may still be reached, by those who know where to look.
const Vocabulary softness("soft trash archive hide bin");

// The subject that the action makes gone, if it does.
std::optional<Subject> deleted_by(const Behaviour& behaviour) {
  if (behaviour.action->request.method != "DELETE" && !behaviour.words.has(deleting)) return {};
  for (const Subject& subject : behaviour.required()) {
    const auto goes = [&](const Attempt& attempt) {
      const Value* after = attempt.after(subject.name);
      return after != nullptr && is_gone(*after);
    };
    if (!behaviour.addresses(subject) || behaviour.accepted.empty()) continue;
    if (std::ranges::all_of(behaviour.accepted, goes)) return subject;
  }
  return std::nullopt;
}

Grounds grounds_of(const Behaviour& deleter) {
  const auto moves_to_trash = [](const Statement* statement) {
    return !statement->is_control() && has_any(statement->tokens, {"="}) &&
           phrase_of(statement->tokens).has(Vocabulary("trash archive"));
  };
  if (std::ranges::any_of(deleter.handler.own, moves_to_trash)) return {};
  Grounds grounds;
  for (const Sentence& sentence : deleter.sentences) {
    const auto soft = sentence.words.find(softness);
    if (soft && !sentence.is_refusal() &&
        !sentence.words.before(soft->begin).has(Vocabulary("from not no never without"))) {
      return {};
    }
    if (sentence.words.starts_with(deleting)) grounds.add(Support::implied, sentence.citation);
  }
  if (const Statement* statement = deleter.handler.find(deleting)) {
    grounds.add(Support::implied, statement->citation);
  }
  return grounds;
}

// Deleting again, bringing back and tidying up may all be accepted; and a PUT may make it anew.
bool needs_it_there(const Behaviour& behaviour, const std::string& name) {
  const std::string& method = behaviour.action->request.method;
  const bool replaces =
      method == "PUT" && behaviour.documents("404") && !behaviour.documents("201");
  if (method != "POST" && method != "PATCH" && !replaces) return false;
  const auto brings_back = [&](const Attempt& attempt) {
    const Value* before = attempt.before(name);
    return before != nullptr && is_gone(*before) && !is_gone(*attempt.after(name));
  };
  if (method == "POST" && std::ranges::any_of(behaviour.accepted, brings_back)) return false;
  return !behaviour.words.has(vocabulary::revivals) && !behaviour.words.has(vocabulary::undoings) &&
         !behaviour.words.has(deleting) && !behaviour.name().starts_with("un");
}

void propose_for(const Behaviour& deleter, const Subject& deleted, const Knowledge& knowledge,
                 Docket& docket) {
  const std::string& name = deleted.name;
  Candidate candidate{
      .id = fmt::format("deleted {} stays deleted", deleted.shape->type),
      .text = fmt::format("After {}, the {} stays gone and nothing more is done with it.",
                          deleter.name(), spoken(deleted.shape->type)),
      .when = {fmt::format("before.{}._gone", name),
               fmt::format("size({}) > 0",
                           accepted_steps({deleter.name()}, {step_names(name, name)}))},
      .check = fmt::format("!response.ok && {}._gone", name),
      .grounds = grounds_of(deleter)};
  bool all_look_it_up = true;
  for (const Behaviour& behaviour : knowledge.behaviours) {
    const auto subjects = behaviour.required(deleted.shape);
    if (!needs_it_there(behaviour, name) || std::ranges::count(subjects, name, &Subject::name) == 0)
      continue;
    candidate.scope.push_back(behaviour.name());
    all_look_it_up = all_look_it_up && (behaviour.documents("404") || behaviour.documents("410") ||
                                        behaviour.handler.find(absence) != nullptr);
  }
  if (candidate.scope.empty()) return;
  // It is said to be deleted, and each of these is said to refuse what is not there.
  if (all_look_it_up && candidate.grounds) candidate.grounds.support = Support::stated;
  candidate.may_always_break = true;
  docket.consider(candidate);
}

}  // namespace

void propose_deletions(const Knowledge& knowledge, Docket& docket) {
  for (const Behaviour& behaviour : knowledge.behaviours) {
    if (const auto deleted = deleted_by(behaviour)) {
      propose_for(behaviour, *deleted, knowledge, docket);
    }
  }
}

}  // namespace rook::lawmaker::infer
